"""Extracts citations from text: evidence numbers such as `[2]`, and written places."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from codeloupe.llm.reply_text import WIDE_CITATION
from codeloupe.text.markdown import mask_code
from codeloupe.verification.places import WrittenPlace, ranges, spelled_places

_RANGE = r"\d{1,6}(?: ?[-–] ?\d{1,6})?"
_LABEL = r"(?:evidence|sources?):? ?"
# `items[1] is` is an index, but `the key[1].` is a sloppy citation.
_NUMBERS = re.compile(
    rf"(?:(?<!\w)|(?=\[[\d, ]{{1,40}}\](?:[.\[]|$)))"
    rf"\[\^?(?:{_LABEL})?({_RANGE}(?: ?[,;] ?{_RANGE}){{0,20}})(?:†[^\]]{{0,30}})?\]"
    rf"|{WIDE_CITATION}|\({_LABEL}({_RANGE}(?: ?, ?{_RANGE}){{0,20}})\)",
    re.IGNORECASE,
)
_LINES = r"\d{1,9}(?: ?[-–] ?\d{1,9})?"
_BARE_LINES = re.compile(rf"\(lines? ({_LINES})\)|\b(?:on|at|in) lines? ({_LINES})")

# Private characters stand for citations while the text around them is split and tidied.
_MARK, _PLACE = "\ue000", "\ue001"
_MARKED = re.compile(rf"\[{_MARK}(\d+)\]")
_WRAPPED = re.compile(rf"\((?:see )?((?:\[{_MARK}\d+\][,; ]{{0,2}}){{1,12}})\)")
_SPELLED = re.compile(rf"{_PLACE}(\d+){_PLACE}")
_BRACKETED = re.compile(rf"[\[(]([^\[\]()]{{0,30}}?{_PLACE}[^\[\]()]{{1,300}})[\])]")
_FILLER = re.compile(r"\b(?:see|also|and|in|at|from|cf|sources?|per|defined)\b|\W", re.IGNORECASE)
_TIDYING = tuple(
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (rf"{_MARK}(?:[,;]? ?(?:and )?{_MARK})+", _MARK),
        (rf"\*\*{_MARK}\*\*|\((?:see )?{_MARK}\)", _MARK),
        (
            rf"\b(?:according to|as (?:shown|seen|stated) in|per) "
            rf"(?:the )?(?:evidence )?{_MARK},? ?",
            "",
        ),
        (rf"(?: ?[,–])? ?{_MARK}(?=[ .,;:!?]|$)|{_MARK}", ""),
        (r"(?<=[^.]\.)\.$", ""),
        (r",? (?=\.$)", ""),
    )
)
_LONGEST_RANGE = 20


@dataclass(frozen=True)
class Citations:
    """What a sentence cites, as written and not yet looked up."""

    numbers: tuple[int, ...] = ()
    places: tuple[WrittenPlace, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.numbers or self.places)

    def __add__(self, other: "Citations") -> "Citations":
        return Citations(
            tuple(dict.fromkeys(self.numbers + other.numbers)),
            tuple(dict.fromkeys(self.places + other.places)),
        )


class MarkedParagraph:
    """A paragraph with a placeholder for each citation, so that it splits into sentences."""

    def __init__(self, text: str, odd_paths: Collection[str] = ()) -> None:
        self._cites: list[Citations] = []
        text = self._with_places_marked(re.sub(f"[{_MARK}{_PLACE}]", "", text), odd_paths)
        pieces, at = [], 0
        for marker in _NUMBERS.finditer(mask_code(text)):
            cites = Citations(numbers=_expanded(marker[marker.lastindex or 0]))
            pieces += [text[at : marker.start()], self._mark(cites)]
            at = marker.end()
        text = _BARE_LINES.sub(self._mark_lines, "".join([*pieces, text[at:]]))
        self.text = _WRAPPED.sub(r"\1", text)

    def take(self, piece: str) -> tuple[str, Citations]:
        """A piece of `text` without its placeholders, and the citations that they stood for."""
        found = [self._cites[int(number)] for number in _MARKED.findall(piece)]
        began_in_capitals = piece[:1].isupper()
        text = _MARKED.sub(_MARK, piece)
        for pattern, replacement in _TIDYING if found else ():
            text = pattern.sub(replacement, text)
        text = text.strip()
        first_word = text.partition(" ")[0]
        if began_in_capitals and first_word.isalpha() and first_word.islower():
            text = text[0].upper() + text[1:]
        numbers = tuple(number for cites in found for number in cites.numbers)
        return text, Citations() + Citations(
            numbers, tuple(p for cites in found for p in cites.places)
        )

    def _with_places_marked(self, text: str, odd_paths: Collection[str]) -> str:
        found = list(spelled_places(text, odd_paths))
        pieces, at = [], 0
        for number, spelled in enumerate(found):
            pieces += [text[at : spelled.start], f"{_PLACE}{number}{_PLACE}"]
            at = spelled.end

        def mark(number: str) -> str:
            return self._mark(Citations(places=found[int(number)].places))

        def in_brackets(group: re.Match[str]) -> str:
            if _FILLER.sub("", _SPELLED.sub("", group[1])):
                return group[0]
            return "".join(map(mark, _SPELLED.findall(group[1])))

        def in_the_sentence(place: re.Match[str]) -> str:
            return f"`{found[int(place[1])].places[0].path}`{mark(place[1])}"

        text = _BRACKETED.sub(in_brackets, "".join([*pieces, text[at:]]))
        return _SPELLED.sub(in_the_sentence, text)

    def _mark_lines(self, found: re.Match[str]) -> str:
        places = (WrittenPlace("", *lines) for lines in ranges(found[1] or found[2]))
        return self._mark(Citations(places=tuple(places)))

    def _mark(self, cites: Citations) -> str:
        self._cites.append(cites)
        return f"[{_MARK}{len(self._cites) - 1}]"


def _expanded(written: str) -> tuple[int, ...]:
    return tuple(
        number
        for low, high in ranges(written)
        for number in (range(low, high + 1) if 0 <= high - low <= _LONGEST_RANGE else (low, high))
    )
