"""Commands for searching, asking, conversations, and checking a text or a golden set."""

from typing import Annotated

from typer import Argument, Option

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.interfaces.cli.commands.options import Json, Sources, Yes, opened, share


def search(
    query: Annotated[str, Argument(help='Words, a name, a "phrase" or filters such as path:src.')],
    source: Sources = None,
    k: Annotated[int, Option("-k", min=1, help="How many passages.")] = 10,
    as_json: Json = False,
) -> None:
    """Print the passages that best match a query."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import terminal
    from codeloupe.interfaces.plain_text import NO_HITS

    with opened(as_json) as run:
        found = run.bench.files.search(query, terminal.scope_of(source), k)
        run.show(list[schemas.Hit], found.hits, run.texts.hits(found.hits, terminal.LINES_OF_A_HIT))
        terminal.print_notices(found.notices)
        if not found.hits:
            run.fail(NO_HITS)


def ask(
    question: Annotated[str, Argument(help="The question, or - to read it from stdin.")],
    source: Sources = None,
    conversation: Annotated[
        str | None, Option(metavar="NAME", help="Remember follow-ups under this name.")
    ] = None,
    fresh: Annotated[bool, Option("--fresh", help="Do not reuse a model's answer.")] = False,
    as_json: Json = False,
) -> None:
    """Answer a question, with citations."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import session, terminal

    with opened(as_json) as run:
        question, scope = session.or_stdin(question), terminal.scope_of(source)
        with terminal.working("Starting") as show:
            for event in run.bench.stream(question, scope, conversation, fresh=fresh):
                if event.kind == "state":
                    show(event.doing, 0, 0)
        answer = event.answer
        assert answer
        run.show(schemas.Answer, answer, answer.text)
        places = [] if as_json else [(run.clickable(c), c.label) for c in answer.citations]
        elsewhere = [f"  {link}" for link, label in dict.fromkeys(places) if link != label]
        terminal.print_notices([*elsewhere, *answer.notices, *terminal.key_hints()])
        if answer.status == "declined":
            run.fail("")


def conversations(
    name: Annotated[str | None, Argument(help="Print this conversation as Markdown.")] = None,
    delete: Annotated[bool, Option("--delete", help="Erase it instead.")] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """List the stored conversations, or print or erase one."""
    from codeloupe.interfaces import schemas

    with opened(as_json) as run:
        stored = run.bench.conversations
        if name is None:
            if delete:
                raise CodeloupeError("--delete needs a conversation's name.")
            found = stored.all()
            return run.show(list[schemas.Conversation], found, run.texts.conversations(found))
        if not (answers := stored.answers(name)):
            raise NotFoundError(f"There is no conversation {name!r}.")
        if not delete:
            return run.show(list[schemas.Answer], answers, stored.export(name).rstrip())
        run.confirm(f"Deleting {name} erases the answers to:", [a.question for a in answers], yes)
        stored.delete(name)
        return run.show(dict[str, str], {"deleted": name}, f"Deleted {name}.")


def verify(
    file: Annotated[str | None, Argument(help="A text or Markdown file, or - for stdin.")] = None,
    text: Annotated[str | None, Option(help="The text itself, in place of a file.")] = None,
    source: Sources = None,
    fail_under: Annotated[
        float | None,
        Option(
            metavar="SHARE",
            callback=share,
            help="Fail only if confidence is below this, not on any unsupported sentence.",
        ),
    ] = None,
    strict: Annotated[
        bool, Option("--strict", help="Fail unless the meaning of every statement is confirmed.")
    ] = False,
    judge: Annotated[
        bool, Option("--judge", help="Send the text to the model, to judge its meaning.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Check each sentence of a text against the sources."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import session, terminal, thresholds

    with opened(as_json) as run:
        session.one_of(**{"FILE": file, "--text": text})
        text = session.text_of(file) if file else text or ""
        with terminal.working("Checking each sentence"):
            checked = run.bench.verify(text, terminal.scope_of(source), judge=judge)
        run.show(schemas.Verification, checked, run.texts.verification(checked))
        if missed := thresholds.missed_by_check(checked, fail_under, strict):
            run.fail(missed)


def evaluate(
    golden: Annotated[str, Argument(help="A JSON Lines or CSV file, or a stored set's name.")],
    source: Sources = None,
    judge: Annotated[bool, Option("--judge", help="Also have the model judge answers.")] = False,
    fail_under: Annotated[
        list[str] | None, Option(metavar="METRIC=N", help="Such as ndcg_at_10=0.7. Repeatable.")
    ] = None,
    fail_over: Annotated[
        list[str] | None, Option(metavar="METRIC=N", help="Such as declined_share=0.2.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure search and answers on a golden set."""
    from codeloupe.interfaces import schemas
    from codeloupe.interfaces.cli import terminal, thresholds

    with opened(as_json) as run:
        wanted = [*thresholds.limits(fail_under, True), *thresholds.limits(fail_over, False)]
        with terminal.progress_bar() as progress:
            measured = run.bench.evaluations.run(
                golden, terminal.scope_of(source), judge=judge, progress=progress
            )
        run.show(schemas.Run, measured, terminal.run_text(measured))
        terminal.print_notices(measured.notices)
        if missed := thresholds.missed_by_run(measured, wanted):
            run.fail(missed)
