"""An answer's citations, grouped for display."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from codeloupe.evidence import Excerpt, Unit


@dataclass(frozen=True)
class CitedFile:
    source: str
    path: str
    places: tuple[Excerpt, ...]


def by_file(citations: Iterable[Excerpt]) -> list[CitedFile]:
    """Group citations by file, best file first, merging ranges that touch or share a page."""
    grouped: dict[tuple[str, str], list[Excerpt]] = {}
    for place in citations:
        grouped.setdefault((place.source, place.path), []).append(place)
    return [CitedFile(*file, _merged(places)) for file, places in grouped.items()]


def _merged(places: list[Excerpt]) -> tuple[Excerpt, ...]:
    merged: list[Excerpt] = []
    for place in sorted(places, key=lambda p: (p.page or 0, p.start_line, -p.end_line)):
        last = merged[-1] if merged and merged[-1].page == place.page else None
        end = max(last.end_line, place.end_line) if last else 0
        if last and place.unit in (Unit.PAGE, Unit.SLIDE):
            text = last.text if place.text in last.text else f"{last.text}\n{place.text}"
            merged[-1] = replace(last, end_line=end, text=text)
        elif last and place.start_line <= last.end_line + 1:
            added = place.text.split("\n")[last.end_line + 1 - place.start_line :]
            merged[-1] = replace(last, end_line=end, text="\n".join([last.text, *added]))
        else:
            merged.append(place)
    return tuple(merged)
