"""What is known about a question's answer before it is searched for: key facts and commands."""

from collections.abc import Iterator
from contextlib import suppress

from codeloupe.answering.state import State
from codeloupe.errors import CodeloupeError
from codeloupe.inventory.model import Command, Kind
from codeloupe.quoting.candidates import snippets_at
from codeloupe.quoting.model import Piece, Shape, Snippet, Sought, Wants
from codeloupe.requirements.rfp.model import current
from codeloupe.requirements.rfp.topics import TOPICS, Topic
from codeloupe.storage.catalog import SourceRecord

_LIKELY = 0.5
_POSSIBLE = 0.25
_MOST_COMMANDS = 60


def sought_by(text: str, state: State) -> Sought:
    reading, known = state.reading, list[Snippet]()
    documents = [record for record in state.records if record.passages and not record.symbols]
    topic = TOPICS.get(reading.about) if reading.about_odds[reading.about] > _LIKELY else None
    if topic := topic if documents else None:
        known += (one for record in documents for one in _key_facts(topic, record, state))
    if reading.wants_odds[Wants.COMMAND] > _POSSIBLE:
        known += (one for r in state.records if r.symbols for one in _commands(r, state))
    return Sought(text, reading.wants_odds, topic.wording if topic else "", tuple(known))


def _key_facts(topic: Topic, record: SourceRecord, state: State) -> Iterator[Snippet]:
    generation = state.resources.store.generation(record)
    facts = generation.derive("key facts", lambda: state.analyst().facts(record.name))
    for fact in current(facts, topic.label):
        found = snippets_at(fact.place, generation)
        yield from (snippet for snippet in found if snippet.shape is not Shape.LIST)


def _commands(record: SourceRecord, state: State) -> Iterator[Snippet]:
    with suppress(CodeloupeError):  # a guide may still say it
        graph = state.resources.graphs.of(record.name)
        for command in graph.inventory.of_kind(Kind.COMMAND).of_type(Command)[:_MOST_COMMANDS]:
            place = graph.generation.read(command.path, command.start_line, command.end_line, None)
            texts = dict.fromkeys(filter(None, (command.name, command.runs)))
            pieces = tuple(Piece(text, (place,), is_code=True) for text in texts)
            line = place.text.partition("\n")[0]  # it may have a comment
            yield Snippet(Shape.COMMAND, pieces, f"{command.purpose} {line}")
