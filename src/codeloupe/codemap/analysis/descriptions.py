"""Describes the system and each element, quoting its authors where they wrote anything."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from codeloupe.codemap.analysis import doc_comments
from codeloupe.codemap.analysis.code_index import (
    TYPES,
    CodeIndex,
    EdgeKind,
    exported_name,
    folder_of,
    is_public,
    stem_of,
)
from codeloupe.codemap.analysis.conventions import (
    ERRORS,
    UTILITIES,
    concept_of,
    name_words,
    singular,
)
from codeloupe.codemap.analysis.display_names import in_words, listed, project_names
from codeloupe.codemap.analysis.doc_comments import CitedText
from codeloupe.codemap.analysis.elements import (
    OTHER,
    PUBLIC_API,
    Boundary,
    Element,
    TypeFamily,
    by_rank,
    common_folder,
    divide,
    extent,
    is_index_file,
    tables_of,
    top_level,
)
from codeloupe.codemap.analysis.web_ties import resource_path
from codeloupe.codemap.model import NodeType
from codeloupe.evidence import Excerpt, Symbol
from codeloupe.graph.model import EntryKind
from codeloupe.text.markdown import as_name, code_span
from codeloupe.text.tokens import stem
from codeloupe.text.wording import counted

_MOST_WEIGHED = 50
# A starter kit leaves its framework's own README behind.
_A_FRAMEWORK = re.compile(
    r"(?:\S+ is )?an? (?:(?!(?:with|using|[oi]n|of|for) )\S+ )*framework\b", re.I
)


def authors_headline(index: CodeIndex) -> CitedText | None:
    """The sentence in which the authors say what the project is."""
    readme = index.readmes.get(index.root)
    opening = doc_comments.opening_of(index, readme) if readme else []
    names = sorted(project_names(index))
    subjects = "|".join([*(re.sub(r"[\W_]+", ".?", name) for name in names), "an?(?! example)"])
    defining = re.compile(rf"(?:the )?\W*(?:{subjects})\b|(?:\S+ ){{1,3}}is an? ", re.I)
    top = common_folder(index.selection.texts)
    packages = dict.fromkeys(spelled for n in names for spelled in (n, n.replace("-", "_")))
    candidates = (
        *(cited for cited in opening[:2] if defining.match(cited.text)),
        doc_comments.about_project(index, index.root),
        doc_comments.introduction_of(index, readme) if readme else None,
        _about_folder(index, top, list(index.size)),
        *(_about_folder(index, f"{top}{name}/", list(index.size)) for name in packages),
    )
    for cited in filter(None, candidates):
        if not (index.serves_routes and _A_FRAMEWORK.match(cited.text)):
            return cited
    return None


def made_of(index: CodeIndex, elements: Sequence[Element]) -> CitedText:
    named = [element for element in elements if element.name not in (OTHER, PUBLIC_API)] or list(
        elements
    )
    leads = [lead for element in named[:4] if (lead := main_definition(index, element))]
    parts = listed([as_name(element.name) for element in named], 4)
    return CitedText(
        f"{as_name(index.generation.source)} is made of {parts}.",
        tuple(_place(index, lead) for lead in leads),
    )


def purpose(
    index: CodeIndex, element: Element, family: TypeFamily | None, lead: Symbol | None
) -> list[CitedText]:
    """Up to two sentences about an element, the more informative first."""
    found: list[CitedText] = []
    for cited in filter(None, _sentences(index, element, family, lead)):
        if not any(earlier.text in cited.text for earlier in found):
            found.append(cited)
        if len(found) == 2:
            return found
    return found + [
        CitedText(cited.next_sentence, cited.evidence) for cited in found if cited.next_sentence
    ]


def own_description(index: CodeIndex, element: Element) -> CitedText | None:
    """What the authors wrote about an element's main folder or file."""
    if not element.roots or element.kind:
        return None
    if (root := element.roots[0]).endswith("/"):
        return _about_folder(index, root, element.files)
    cited = doc_comments.about_file(index, root)
    is_about_package = cited and cited.text.startswith("Package ")
    return None if is_about_package and not is_index_file(root) else cited


def main_definition(index: CodeIndex, element: Element) -> Symbol | None:
    """The definition that an element is about: large, central, public or of the same name."""
    root = element.roots[0] if element.roots else ""
    wanted = set(map(stem, name_words(stem_of(root))))
    symbols = [s for s in top_level(index, element) if s.path.startswith(root)]
    exported = {entry.symbol for path in element.files for entry in index.entries_in[path]}
    best_rank = max((index.rank[symbol.id] for symbol in symbols), default=0) or 1

    def weight(symbol: Symbol) -> float:
        cited = set(map(stem, name_words(symbol.name)))
        same = wanted in (cited, {stem(symbol.name.lower())})
        return (
            math.log(extent(index, symbol))
            + index.rank[symbol.id] / best_rank
            + math.log1p(len(index.subtypes.get(symbol.id, ()))) / 2
            + math.log1p(index.test_calls[symbol.id]) / 3
            + (4.5 if same else 1 if cited & wanted else 0)
            + 1.5 * (symbol.id in exported)
            + 1.5 * is_public(symbol)
            + (symbol.kind in TYPES)
            + bool(symbol.doc)
            - 2 * (concept_of(symbol.name) is ERRORS)
            - symbol.path.removeprefix(root).count("/") / 2
        )

    central = heapq.nlargest(_MOST_WEIGHED, symbols, key=lambda symbol: index.rank[symbol.id])
    named = [symbol for symbol in symbols if any(word in symbol.name.lower() for word in wanted)]
    return max(central + named, key=lambda symbol: (weight(symbol), symbol.id), default=None)


def _sentences(
    index: CodeIndex, element: Element, family: TypeFamily | None, lead: Symbol | None
) -> Iterator[CitedText | None]:
    if element.definition:
        yield doc_comments.about_symbol(index, element.definition)
        return
    if element.kind == PUBLIC_API:
        yield _exports(index, element) or _introduced(index, main_definition(index, element))
        yield _reexports(index, element)
        return
    if index.templates and element.files == index.templates:
        places = tuple(index.excerpt(path, 1, 12) for path in element.files[:3])
        yield CitedText(f"The application's {counted(len(element.files), 'template')}.", places)
    yield (own := own_description(index, element))
    if not own and element.type is NodeType.COMPONENT:
        yield (own := _in_manual(index, element))
    wired = [_endpoints(index, element), _tables(index, element), _requests(index, element)]
    yield from wired
    own = own or next(filter(None, wired), None)
    if family and element.roots and not element.kind and not family.has_member_in(element.roots[0]):
        yield _introduced(index, lead)
    if family:
        yield _family(index, family)
        yield _introduced(index, family.base)
    yield (introduced := _introduced(index, lead))
    is_folder = bool(element.roots) and element.roots[0].endswith("/")
    yield (contents := _contents(index, element) if is_folder or not introduced else None)
    if not (own or family or introduced):
        yield _provided(index, element) or (None if contents else _defined(index, element))


def _endpoints(index: CodeIndex, element: Element) -> CitedText | None:
    entries = Boundary(index, element).entries() if index.serves_routes else ()
    routes = {entry.label: entry for entry in entries if entry.kind is EntryKind.ROUTE}
    if not routes:
        return None
    places = tuple(dict.fromkeys(index.excerpt(e.path, e.line) for e in list(routes.values())[:4]))
    if len(routes) <= 3:
        return CitedText(f"Handles {listed(list(map(code_span, routes)), 3)}.", places)
    paths = [code_span(path) for path, _ in Counter(map(resource_path, routes)).most_common()]
    return CitedText(f"Handles {len(routes):,} endpoints under {listed(paths, 4)}.", places)


def _tables(index: CodeIndex, element: Element) -> CitedText | None:
    if not (tables := tables_of(index, element)):
        return None
    names = listed([code_span(table.name) for table in tables], 4)
    places = tuple(index.excerpt(table.path, table.start_line) for table in tables[:4])
    return CitedText(f"Defines the table{'s' * (len(tables) > 1)} {names}.", places)


def _requests(index: CodeIndex, element: Element) -> CitedText | None:
    edges = Boundary(index, element).outgoing() if index.serves_routes else ()
    sent = {edge.name: edge for edge in edges if edge.kind is EdgeKind.REQUESTS}
    if not sent:
        return None
    places = tuple(index.excerpt(edge.user_path, edge.line) for edge in list(sent.values())[:4])
    if len(sent) <= 3:
        return CitedText(f"Sends {listed(list(map(code_span, sent)), 3)}.", places)
    paths = [code_span(path) for path, _ in Counter(map(resource_path, sent)).most_common()]
    return CitedText(f"Sends requests to {len(sent):,} endpoints under {listed(paths, 4)}.", places)


def representative(index: CodeIndex, element: Element) -> Symbol | None:
    """The main definition, if it is enough of the element to describe all of it."""
    if element.kind or _is_miscellaneous(element):
        return None
    lead = main_definition(index, element)
    return lead if lead and _represents(index, lead, element) else None


def _is_miscellaneous(element: Element) -> bool:
    return not element.roots or concept_of(stem_of(element.roots[0])) is UTILITIES


def _represents(index: CodeIndex, lead: Symbol, element: Element) -> bool:
    """Whether a definition is a large share of an element, or has its name."""
    root = element.roots[0]
    size = sum(index.size[path] for path in element.files if path.startswith(root))
    wanted = stem(stem_of(root).lower())
    is_named = wanted in map(stem, name_words(lead.name)) and (size < 5000 or root[-1] != "/")
    least = size * (0.15 if lead.kind in TYPES else 0.3)
    return extent(index, lead) >= least or is_named or stem(lead.name.lower()) == wanted


def _about_folder(index: CodeIndex, folder: str, files: Sequence[str]) -> CitedText | None:
    inside = [path for path in files if path.startswith(folder)]
    if not inside:
        return None
    if cited := doc_comments.about_project(index, folder):
        return cited
    top, name = common_folder(inside), stem_of(folder)
    direct = [path for path in inside if folder_of(path) in (top, folder)]
    for path in sorted(direct, key=lambda path: not is_index_file(path)):
        is_about_all = is_index_file(path) or stem_of(path) == name or path.endswith(".go")
        if is_about_all and (cited := doc_comments.about_file(index, path)):
            return cited
    readme = index.readmes.get(folder)
    return (doc_comments.introduction_of(index, readme) if readme else None) or _in_readme(
        index, folder
    )


def _in_readme(index: CodeIndex, folder: str) -> CitedText | None:
    """A row of the README's table or list of folders."""
    if not folder or not (readme := index.readmes.get(index.root)):
        return None
    name = re.escape(folder.rstrip("/").rpartition("/")[2])
    row = re.compile(rf"\s*[-*|]\s*[\[*]*`(?:[\w./-]+/)?{name}/?`[\]*]*(?:\(\S+\))?\s*[-:|—–](.+)")
    for number, line in enumerate(index.lines(readme), 1):
        if (found := row.match(line)) and (
            text := doc_comments.first_sentence(found[1].split("|")[0])
        ):
            return CitedText(text[0].upper() + text[1:], (index.excerpt(readme, number),))
    return None


def _in_manual(index: CodeIndex, element: Element) -> CitedText | None:
    """From the top of the manual's page of the same name: "A view is ...", "Acme has views"."""
    if element.kind:
        return None
    root = element.roots[0]
    name = singular(stem_of(root).lower())
    inner = divide([path for path in element.files if path.startswith(root)])
    largest = max(inner, key=lambda each: sum(index.size[path] for path in inner[each]))
    subjects = "|".join(map(re.escape, (name, singular(stem_of(largest).lower()))))
    defines = re.compile(
        rf"(?:an? |the )?`?(?:{subjects})s?\b[^.]{{0,40}}? (?:is an?|is the|are) ", re.I
    )
    projects = "|".join(map(re.escape, sorted(project_names(index)))) or "(?!)"
    subject = "|".join(map(re.escape, (stem(name), in_words(name))))
    offers = re.compile(rf"(?!this ).*\b(?:{projects}) [a-z]+s (?!\w+ed ).*\b(?:{subject})", re.I)
    pages = sorted((path for path in index.manual if singular(_topic(path)) == name), key=len)
    openings = (cited for page in pages for cited in doc_comments.opening_of(index, page, 2))
    return next((s for s in openings if defines.match(s.text) or offers.match(s.text)), None)


def _topic(page: str) -> str:
    return stem_of(folder_of(page) if stem_of(page) == "index" else page).lower()


def _introduced(index: CodeIndex, symbol: Symbol | None) -> CitedText | None:
    """A definition's doc comment, with its name in front unless it starts with it."""
    if not symbol or not (cited := doc_comments.about_symbol(index, symbol)):
        return None
    if re.match(rf"(?:(?:An?|The) )?`?{re.escape(symbol.name)}\b", cited.text, re.IGNORECASE):
        return cited
    return CitedText(f"{code_span(symbol.name)}: {cited.text}", cited.evidence, cited.next_sentence)


def _family(index: CodeIndex, family: TypeFamily) -> CitedText:
    concrete = [m for m in family.members if m.id not in index.subtypes] or list(family.members)
    names = list(dict.fromkeys(code_span(member.name) for member in concrete))
    text = (
        f"{len(family.members)} kinds of {code_span(family.base.name)}, "
        f"such as {listed(names[:3], 3)}."
    )
    return CitedText(text, tuple(_place(index, symbol) for symbol in (family.base, *concrete[:3])))


def _contents(index: CodeIndex, element: Element) -> CitedText | None:
    """A sentence that lists an element's folders and files."""
    groups = {} if element.symbols else divide(element.files)
    if len(element.roots) > 1:
        groups = {root: [p for p in element.files if p.startswith(root)] for root in element.roots}
        if len(lead := groups[element.roots[0]]) > len(element.files) / 2 and len(lead) > 2:
            groups = divide(lead) | {root: groups[root] for root in element.roots[1:]}
    sizes = {
        r: sum(index.size[p] for p in held) for r, held in groups.items() if not is_index_file(r)
    }
    if len(sizes) < (2 if element.kind else 3):
        return None
    roots = sorted(sizes, key=lambda root: (-sizes[root], root))
    if not element.kind:
        roots.sort(key=lambda root: concept_of(stem_of(root)) is UTILITIES)
    names = list(dict.fromkeys(code_span(PurePosixPath(root).stem) for root in roots))
    if len(names) < 2:
        return None
    largest = [max(groups[root], key=lambda path: index.size[path]) for root in roots[:5]]
    return CitedText(f"Holds {listed(names, 5)}.", tuple(index.excerpt(p, 1, 12) for p in largest))


def _provided(index: CodeIndex, element: Element) -> CitedText | None:
    """A sentence about the definitions that the rest of the code uses most."""
    edges = (
        edge
        for edge in Boundary(index, element).incoming()
        if edge.kind not in (EdgeKind.IMPORTS, EdgeKind.REQUESTS)
    )
    users = Counter(used for _, used in {(edge.user, edge.used) for edge in edges})
    symbols = [index.symbols[name] for name in users if name in index.symbols]
    symbols = [
        s
        for s in symbols
        if not s.name.startswith("_") and s.name not in ("constructor", "default")
    ]
    symbols = [s for s in symbols if concept_of(s.name) is not ERRORS] or symbols
    symbols.sort(key=lambda symbol: (-users[symbol.id] * extent(index, symbol) ** 0.5, symbol.id))
    if not (names := list(dict.fromkeys(code_span(s.qualified) for s in symbols))[:3]):
        return None
    if not element.kind and not _is_miscellaneous(element) and element.roots[0] in index.size:
        introduced = (_introduced(index, s) for s in symbols[:2] if _represents(index, s, element))
        if cited := next(filter(None, introduced), None):
            return cited
    text = f"The rest of the code uses its {listed(names, 3)}."
    return CitedText(text, tuple(_place(index, symbol) for symbol in symbols[:3]))


def _defined(index: CodeIndex, element: Element) -> CitedText | None:
    if not (symbols := by_rank(index, top_level(index, element))):
        return None
    names = list(dict.fromkeys(code_span(symbol.name) for symbol in symbols))
    return CitedText(f"Defines {listed(names, 3)}.", tuple(_place(index, s) for s in symbols[:4]))


def _exports(index: CodeIndex, element: Element) -> CitedText | None:
    imported = {edge.used_path for path in element.files for edge in index.uses[path]}
    near = imported | set(element.files)
    exports = [e for e in index.entries if e.kind is EntryKind.EXPORT and e.path in near]
    exports = [entry for entry in exports if "." not in exported_name(entry)] or exports
    exports.sort(key=lambda e: (-index.test_calls[e.symbol], -index.rank.get(e.symbol, 0), e.label))
    if not (names := list(dict.fromkeys(code_span(exported_name(entry)) for entry in exports))):
        return None
    places = tuple(index.excerpt(entry.path, entry.line) for entry in exports[:4])
    return CitedText(f"Exports {listed(names, 3)}.", places)


def _reexports(index: CodeIndex, element: Element) -> CitedText | None:
    edges = [edge for edge in Boundary(index, element).outgoing() if edge.kind is EdgeKind.IMPORTS]
    folders = {stem_of(folder_of(edge.used_path) or edge.used_path): edge for edge in edges}
    folders = {name: edge for name, edge in folders.items() if name not in ("src", "lib")}
    if len(folders) < 2:
        return None
    places = tuple(index.excerpt(edge.user_path, edge.line) for edge in list(folders.values())[:4])
    return CitedText(f"Brings together {listed(list(map(code_span, folders)), 3)}.", places)


def _place(index: CodeIndex, symbol: Symbol) -> Excerpt:
    return index.excerpt(symbol.path, index.naming_line(symbol))
