"""Says in one sentence what a web application is made of."""

from collections import Counter
from collections.abc import Iterator, Sequence

from codeloupe.codemap.analysis.code_index import CodeIndex, folder_of
from codeloupe.codemap.analysis.conventions import name_words
from codeloupe.codemap.analysis.display_names import listed, project_names
from codeloupe.codemap.analysis.doc_comments import CitedText, title_of
from codeloupe.codemap.analysis.elements import TEMPLATES, Element
from codeloupe.codemap.analysis.resources import Resource
from codeloupe.codemap.analysis.tiers import FRONT_END
from codeloupe.codemap.model import NodeType
from codeloupe.inventory.model import Dependency, Kind
from codeloupe.text.markdown import as_name
from codeloupe.text.wording import counted

_FRONT_END_LIBRARIES = {
    "@angular/core": "Angular",
    "svelte": "Svelte",
    "vue": "Vue",
    "solid-js": "Solid",
    "react": "React",
}


def architecture(
    index: CodeIndex,
    tiers: Sequence[tuple[str, Element]],
    resources: Sequence[Resource],
    is_named: bool,
) -> CitedText:
    """`is_named` tells that the sentence before it has named the project."""
    fronts = [element for band, element in tiers if band == FRONT_END]
    parts = [*_front_ends(index, fronts), _back_end(index), *_stores(resources)]
    title = CitedText("It", ()) if is_named else _name(index)
    kind = "web application" if fronts else "web service"
    made_of = listed([part.text for part in parts], len(parts))
    places = (place for each in (title, *parts) for place in each.evidence[:1])
    return CitedText(f"{as_name(title.text)} is a {kind}: {made_of}.", tuple(places))


def _name(index: CodeIndex) -> CitedText:
    """The README's title, unless it has no word of the project's name, as "Getting started"."""
    source = index.generation.source
    known = {word for name in (source, *project_names(index)) for word in name_words(name)}
    title = title_of(index)
    return (
        title if title and not known.isdisjoint(name_words(title.text)) else CitedText(source, ())
    )


def _front_ends(index: CodeIndex, fronts: Sequence[Element]) -> Iterator[CitedText]:
    programs = [each for each in fronts if each.name != TEMPLATES]
    for each in programs[:1]:
        declared = {
            d.name: d
            for d in index.inventory.of_type(Dependency)
            if each.files[0].startswith(folder_of(d.path))
        }
        if used := next((declared[n] for n in _FRONT_END_LIBRARIES if n in declared), None):
            place = index.excerpt(used.path, used.start_line)
            yield CitedText(f"a front end in {_FRONT_END_LIBRARIES[used.name]}", (place,))
        else:
            yield CitedText("a front end", (index.excerpt(each.files[0], 1),))
    if index.templates:
        place = index.excerpt(index.templates[0], 1)
        yield CitedText(counted(len(index.templates), "template"), (place,))


def _back_end(index: CodeIndex) -> CitedText:
    endpoints = index.endpoints
    [(framework, _)] = Counter(each.framework for each in endpoints).most_common(1)
    first = next(each for each in endpoints if each.framework == framework)
    least = "" if index.inventory.of_kind(Kind.ENDPOINT).is_whole else "at least "
    count = counted(len({each.name for each in endpoints}), "endpoint")
    text = f"a back end{f' in {framework}' if framework else ''} with {least}{count}"
    return CitedText(text, (index.excerpt(first.path, first.start_line),))


def _stores(resources: Sequence[Resource]) -> Iterator[CitedText]:
    for store in (each for each in resources if each.type is NodeType.STORE):
        if store.parts and store.parts[0].table:
            text = f"a database with {counted(len(store.parts), 'table')}"
            yield CitedText(text, store.about[0].evidence)
        else:
            yield from (CitedText(s.name, s.about[0].evidence) for s in store.parts or [store])
