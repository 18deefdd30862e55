"""The commands under `codeloupe questionnaire`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from codeloupe.errors import CodeloupeError
from codeloupe.interfaces.cli.commands.options import Json, Sources, Yes, opened

Name = Annotated[str, Argument(metavar="NAME", help="A questionnaire's name.")]
Number = Annotated[str, Argument(metavar="QUESTION", help="The buyer's number for it, or its id.")]

group = typer.Typer(help="Fill in a buyer's Excel or Word questionnaire.", rich_markup_mode=None)


def _by_column(pairs: list[str]) -> dict[str, str]:
    if unpaired := [pair for pair in pairs if "=" not in pair]:
        raise typer.BadParameter(f"write {unpaired[0]!r} as a column's letter, = and its value")
    return {column: value for column, _, value in (pair.partition("=") for pair in pairs)}


@group.command()
def add(file: Annotated[Path, Argument(help="The buyer's file.")], as_json: Json = False) -> None:
    """Keep a copy of the file, and find its questions."""
    from codeloupe.interfaces import questionnaire_schemas as schemas
    from codeloupe.interfaces.cli.questionnaire_text import tables_text

    with opened(as_json) as run:
        found = run.bench.questionnaires.add(file)
        run.show(schemas.Questionnaire, found, tables_text(found))
        if not found.items:
            run.fail("No question was found. Name the columns with: questionnaire columns")


@group.command()
def show(
    name: Annotated[str | None, Argument(help="A questionnaire's name.")] = None,
    question: Annotated[str | None, Argument(help="The buyer's number for it, or its id.")] = None,
    as_json: Json = False,
) -> None:
    """List the questionnaires, the questions of one, or one answer with its evidence."""
    from codeloupe.interfaces import questionnaire_schemas as schemas
    from codeloupe.interfaces.cli.questionnaire_text import item_text, items_text

    with opened(as_json) as run:
        if name is None:
            names = run.bench.questionnaires.names()
            run.show(list[str], names, "\n".join(names))
        elif question is None:
            found = run.bench.questionnaires.get(name)
            run.show(schemas.Questionnaire, found, items_text(found))
        else:
            item = run.bench.questionnaires.get(name).item(question)
            run.show(schemas.QuestionnaireItem, item, item_text(item))


@group.command()
def columns(
    name: Name,
    table: Annotated[str, Argument(help="A sheet's name, or in Word such as 'Table 2'.")],
    header_row: Annotated[int | None, Option(help="The header's last row, or 0.")] = None,
    question: Annotated[str | None, Option(metavar="LETTER", help="The questions' column.")] = None,
    answer: Annotated[
        list[str] | None,
        Option(metavar="LETTER=ROLE", help="text, choice, tick or reference. Repeatable."),
    ] = None,
    leave_out: Annotated[bool, Option("--leave-out", help="It is not to be filled in.")] = False,
    as_json: Json = False,
) -> None:
    """Correct how a table is read."""
    from codeloupe.interfaces import questionnaire_schemas as schemas
    from codeloupe.interfaces.cli.questionnaire_text import tables_text

    answers = {} if leave_out else _by_column(answer or []) or None
    with opened(as_json) as run:
        found = run.bench.questionnaires.set_columns(
            name, table, header_row=header_row, question=question, answers=answers
        )
        run.show(schemas.Questionnaire, found, tables_text(found))


@group.command()
def draft(
    name: Name,
    source: Sources = None,
    again: Annotated[
        list[str] | None, Option(metavar="QUESTION", help="Draft only this, afresh. Repeatable.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Draft the answers from your past work and code. It approves nothing."""
    from codeloupe.interfaces import questionnaire_schemas as schemas
    from codeloupe.interfaces.cli import terminal
    from codeloupe.interfaces.cli.questionnaire_text import items_text

    with opened(as_json) as run:
        with terminal.working("Drafting") as show_progress:
            found = run.bench.questionnaires.draft(
                name,
                terminal.scope_of(source) if source else None,
                again or (),
                lambda now: show_progress("Drafting", now.done, now.total),
            )
        run.show(schemas.Questionnaire, found, items_text(found))


@group.command()
def approve(
    name: Name,
    question: Number,
    text: Annotated[str | None, Option(help="Your wording. By default, the proposed one.")] = None,
    choice: Annotated[str | None, Option(help="Yes, No or another of its options.")] = None,
    cell: Annotated[
        list[str] | None, Option(metavar="LETTER=TEXT", help="Another answer column. Repeatable.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Approve the answer to one question."""
    from codeloupe.interfaces import questionnaire_schemas as schemas
    from codeloupe.interfaces.cli.questionnaire_text import item_text

    cells = _by_column(cell or [])
    with opened(as_json) as run:
        item = run.bench.questionnaires.approve(name, question, text, choice=choice, cells=cells)
        run.show(schemas.QuestionnaireItem, item, item_text(item))


@group.command()
def withdraw(name: Name, question: Number, as_json: Json = False) -> None:
    """Erase an approved answer."""
    from codeloupe.interfaces import questionnaire_schemas as schemas
    from codeloupe.interfaces.cli.questionnaire_text import item_text

    with opened(as_json) as run:
        item = run.bench.questionnaires.withdraw(name, question)
        run.show(schemas.QuestionnaireItem, item, item_text(item))


@group.command()
def fill(
    name: Name,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="Where to write it.")],
) -> None:
    """Write the buyer's file with the approved answers in it."""
    from codeloupe.interfaces.cli import session, terminal

    with opened(False) as run:
        warnings = run.bench.questionnaires.get(name).warnings
        if session.format_of(output) != (ending := session.format_of(Path(name))):
            raise CodeloupeError(f"The file keeps its format, so end its name in .{ending}.")
        session.save(output, run.bench.questionnaires.filled(name))
        terminal.print_notices(warnings)


@group.command()
def delete(name: Name, yes: Yes = False) -> None:
    """Erase a questionnaire and its answers."""
    with opened(False) as run:
        counts = run.bench.questionnaires.get(name).counts
        losses = [f"{status}: {count:,}" for status, count in counts.items()]
        run.confirm(f"This erases {name} and the answers to its questions:", losses, yes)
        run.bench.questionnaires.delete(name)
