"""A questionnaire as plain text."""

import textwrap
from collections.abc import Iterator

from codeloupe.questionnaires.model import Item, Questionnaire, Table
from codeloupe.text.wording import counted

_WIDEST = 90


def tables_text(questionnaire: Questionnaire) -> str:
    lines = [f"{questionnaire.name}: {counted(len(questionnaire.items), 'question')}"]
    return "\n".join([*lines, *(line for one in questionnaire.tables for line in _table(one))])


def _table(table: Table) -> Iterator[str]:
    columns = table.columns
    if not columns.answers:
        yield f"{table.name}: left out, since it has no answer column"
        return
    yield f"{table.name}: {counted(table.questions, 'question')}, header row {columns.header_row}"
    for letter, role in ((columns.question, "question"), *columns.answers.items()):
        yield f"  {letter:<3} {role:<10} {table.titles.get(letter, '')}".rstrip()
    yield from (f"  {why}" for why in table.left_out)


def items_text(questionnaire: Questionnaire) -> str:
    width = max((len(item.question.label) for item in questionnaire.items), default=0)
    return "\n".join(
        f"{item.question.label:<{width}}  {item.status:<19}  "
        + textwrap.shorten(item.question.text, _WIDEST, placeholder=" …")
        for item in questionnaire.items
    )


def item_text(item: Item) -> str:
    question, proposed = item.question, item.proposed
    lines = [f"{question.label} ({item.status}): {question.text}"]
    for field in question.fields:
        options = f" [{' | '.join(field.options)}]" if field.options else ""
        value = proposed[field.column] or field.existing
        lines += [f"{field.column}  {field.title}{options}", textwrap.indent(value, "    ")]
    if answer := item.approved or item.offered:
        if item.offered:
            choice = f" with “{answer.choice}”" if answer.choice else ""
            lines.append(f"Approved{choice} in {answer.questionnaire}, for: {answer.question}")
        lines += [f"Look again: {why}" for why in answer.look_again]
        lines += [f"Evidence: {place.source}: {place.label}" for place in answer.evidence]
    elif draft := item.draft:
        lines.append(draft.summary)
        for sentence in draft.sentences:
            cited = "; ".join(dict.fromkeys(place.label for place in sentence.citations))
            said = textwrap.shorten(sentence.text, _WIDEST, placeholder=" …")
            lines.append(f"  {sentence.verdict}: {said} ({cited})")
        lines += draft.notices
    return "\n".join(filter(None, lines))
