"""Resolves a golden set's expected places against the index, and writes a place as a label."""

from collections.abc import Sequence
from dataclasses import dataclass

from pathspec import GitIgnoreSpec

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.evaluation.model import Question
from codeloupe.evidence import Place
from codeloupe.verification.places import WrittenPlace, spelled_places
from codeloupe.verification.sources import Sources


@dataclass(frozen=True)
class ExpectedPlace:
    """One label of a question, with every indexed place that it matches."""

    places: Sequence[Place]

    def is_met_by(self, place: Place) -> bool:
        return any(place.overlaps(one) for one in self.places)


def expected_places(question: Question, sources: Sources) -> list[ExpectedPlace]:
    try:
        return [ExpectedPlace(_places(written, sources)) for written in question.expected]
    except NotFoundError as error:
        why = str(error).replace("it cites", "it expects", 1).rstrip(".")
        raise NotFoundError(
            f"It cannot be scored: {why}. Correct the expected place, or change the scope."
        ) from None


def ignored_by(question: Question) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(question.ignore)
    except ValueError as error:
        raise CodeloupeError(f"{error}. Correct it under “ignore”.") from None


def label_of(place: Place, sources: Sources) -> str:
    """Code is named by its definition where there is one, since lines move."""
    around = [
        symbol
        for symbol in sources.symbols(place)
        if symbol.start_line <= place.start_line and place.end_line <= symbol.end_line
    ]
    return around[-1].id if around else place.label


def _places(written: str, sources: Sources) -> list[Place]:
    file, _, name = written.strip("`").partition("::")
    parts: list[Place] = [p for place in _read(file, sources) for p in sources.meanings(place)]
    if not name:
        return parts
    wanted = "." + name.replace("::", ".").removesuffix("()")
    files = {(part.source, part.path, part.page): part for part in parts}.values()
    symbols = [symbol for part in files for symbol in sources.symbols(part)]
    found = [s for s in symbols if f".{s.qualified}" == wanted]
    if not (found := found or [s for s in symbols if s.qualified.endswith(wanted)]):
        raise NotFoundError(f"it expects {name}, which {file} does not define")
    return [*found]


def _read(written: str, sources: Sources) -> Sequence[WrittenPlace]:
    """Anything that is not one whole citation is taken for the name of a file."""
    cited = f"[{written}]".replace("\\", "/")
    for spelled in spelled_places(cited, sources.odd_paths):
        if (spelled.start, spelled.end) == (1, len(cited) - 1):
            return spelled.places
    return [WrittenPlace(cited[1:-1])]
