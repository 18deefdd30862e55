"""What the system and each of its parts is for, in the authors' words where they have any."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from codeloupe.codemap import prose
from codeloupe.codemap.model import NodeType
from codeloupe.codemap.naming import project_names
from codeloupe.codemap.parts import (
    OTHER,
    PUBLIC_API,
    Family,
    Part,
    Reach,
    by_rank,
    common_folder,
    divide,
    extent,
    is_front,
    top_level,
)
from codeloupe.codemap.prose import Said
from codeloupe.codemap.survey import (
    TYPES,
    Survey,
    Use,
    exported_name,
    folder_of,
    is_public,
    stem_of,
)
from codeloupe.codemap.vocabulary import (
    ERRORS,
    UTILITIES,
    concept_of,
    in_words,
    listed,
    name_words,
    singular,
)
from codeloupe.evidence import Excerpt, Symbol
from codeloupe.graph.model import EntryKind
from codeloupe.text.markdown import as_name, code_span
from codeloupe.text.tokens import stem

_MOST_WEIGHED = 50


def headline(survey: Survey, parts: Sequence[Part]) -> Said:
    readme = survey.readmes.get(survey.root)
    opening = prose.opening_of(survey, readme) if readme else []
    names = sorted(project_names(survey))
    subjects = "|".join([*(re.sub(r"[\W_]+", ".?", name) for name in names), "an?(?! example)"])
    defining = re.compile(rf"(?:the )?\W*(?:{subjects})\b|(?:\S+ ){{1,3}}is an? ", re.I)
    top = common_folder(survey.size)
    packages = dict.fromkeys(spelled for n in names for spelled in (n, n.replace("-", "_")))
    candidates = (
        *(said for said in opening[:2] if defining.match(said.text)),
        prose.about_project(survey, survey.root),
        *opening[:1],
        _about_folder(survey, top, list(survey.size)),
        *(_about_folder(survey, f"{top}{name}/", list(survey.size)) for name in packages),
    )
    if said := next(filter(None, candidates), None):
        return said
    named = [part for part in parts if part.name not in (OTHER, PUBLIC_API)] or list(parts)
    leads = [lead for part in named[:4] if (lead := lead_of(survey, part))]
    made_of = listed([as_name(part.name) for part in named], 4)
    return Said(
        f"{as_name(survey.generation.source)} is made of {made_of}. "
        "No README or manifest says what it is for.",
        tuple(_place(survey, lead) for lead in leads),
    )


def purpose(survey: Survey, part: Part, family: Family | None, lead: Symbol | None) -> list[Said]:
    """Up to two sentences, the more telling first."""
    found: list[Said] = []
    for said in filter(None, _sentences(survey, part, family, lead)):
        if not any(earlier.text in said.text for earlier in found):
            found.append(said)
        if len(found) == 2:
            return found
    return found + [Said(said.sequel, said.evidence) for said in found if said.sequel]


def own_description(survey: Survey, part: Part) -> Said | None:
    """What the authors wrote about the folder or file that leads a part."""
    if not part.roots or part.kind:
        return None
    if (root := part.roots[0]).endswith("/"):
        return _about_folder(survey, root, part.files)
    said = prose.about_file(survey, root)
    is_about_package = said and said.text.startswith("Package ")
    return None if is_about_package and not is_front(root) else said


def lead_of(survey: Survey, part: Part) -> Symbol | None:
    """The definition that a part is about: large, central, public, and best of the same name."""
    root = part.roots[0] if part.roots else ""
    wanted = set(map(stem, name_words(stem_of(root))))
    symbols = [s for s in top_level(survey, part) if s.path.startswith(root)]
    exported = {entry.symbol for path in part.files for entry in survey.entries_in[path]}
    best_rank = max((survey.rank[symbol.id] for symbol in symbols), default=0) or 1

    def weight(symbol: Symbol) -> float:
        said = set(map(stem, name_words(symbol.name)))
        same = wanted in (said, {stem(symbol.name.lower())})
        return (
            math.log(extent(survey, symbol))
            + survey.rank[symbol.id] / best_rank
            + math.log1p(len(survey.subtypes.get(symbol.id, ()))) / 2
            + math.log1p(survey.exercised[symbol.id]) / 3
            + (4.5 if same else 1 if said & wanted else 0)
            + 1.5 * (symbol.id in exported)
            + 1.5 * is_public(symbol)
            + (symbol.kind in TYPES)
            + bool(symbol.doc)
            - 2 * (concept_of(symbol.name) is ERRORS)
            - symbol.path.removeprefix(root).count("/") / 2
        )

    central = heapq.nlargest(_MOST_WEIGHED, symbols, key=lambda symbol: survey.rank[symbol.id])
    named = [symbol for symbol in symbols if any(word in symbol.name.lower() for word in wanted)]
    return max(central + named, key=lambda symbol: (weight(symbol), symbol.id), default=None)


def _sentences(
    survey: Survey, part: Part, family: Family | None, lead: Symbol | None
) -> Iterator[Said | None]:
    if part.definition:
        yield prose.about_symbol(survey, part.definition)
        return
    if part.kind == PUBLIC_API:
        yield _exports(survey, part) or _introduced(survey, lead_of(survey, part))
        yield _passed_on(survey, part)
        return
    yield (own := own_description(survey, part))
    if not own and part.type is NodeType.COMPONENT:
        yield (own := _in_manual(survey, part))
    if family and part.roots and not part.kind and not family.stands_in(part.roots[0]):
        yield _introduced(survey, lead)
    if family:
        yield _family(survey, family)
        yield _introduced(survey, family.base)
    yield (introduced := _introduced(survey, lead))
    is_folder = bool(part.roots) and part.roots[0].endswith("/")
    yield (contents := _contents(survey, part) if is_folder or not introduced else None)
    if not (own or family or introduced):
        yield _provided(survey, part) or (None if contents else _defined(survey, part))


def leading(survey: Survey, part: Part) -> Symbol | None:
    """The lead, if it can speak for the whole part."""
    if part.kind or _is_odds_and_ends(part):
        return None
    lead = lead_of(survey, part)
    return lead if lead and _speaks_for(survey, lead, part) else None


def _is_odds_and_ends(part: Part) -> bool:
    return not part.roots or concept_of(stem_of(part.roots[0])) is UTILITIES


def _speaks_for(survey: Survey, lead: Symbol, part: Part) -> bool:
    """One class among hundreds says nothing about the rest, unless it bears their name."""
    root = part.roots[0]
    size = sum(survey.size[path] for path in part.files if path.startswith(root))
    wanted = stem(stem_of(root).lower())
    is_named = wanted in map(stem, name_words(lead.name)) and (size < 5000 or root[-1] != "/")
    least = size * (0.15 if lead.kind in TYPES else 0.3)
    return extent(survey, lead) >= least or is_named or stem(lead.name.lower()) == wanted


def _about_folder(survey: Survey, folder: str, files: Sequence[str]) -> Said | None:
    inside = [path for path in files if path.startswith(folder)]
    if not inside:
        return None
    if said := prose.about_project(survey, folder):
        return said
    top, name = common_folder(inside), stem_of(folder)
    direct = [path for path in inside if folder_of(path) in (top, folder)]
    for path in sorted(direct, key=lambda path: not is_front(path)):
        is_about_all = is_front(path) or stem_of(path) == name or path.endswith(".go")
        if is_about_all and (said := prose.about_file(survey, path)):
            return said
    readme = survey.readmes.get(folder)
    opening = prose.opening_of(survey, readme, 1) if readme else []
    return opening[0] if opening else _in_readme(survey, folder)


def _in_readme(survey: Survey, folder: str) -> Said | None:
    """A row of the README's table or list of folders."""
    if not folder or not (readme := survey.readmes.get(survey.root)):
        return None
    name = re.escape(folder.rstrip("/").rpartition("/")[2])
    row = re.compile(rf"\s*[-*|]\s*[\[*]*`(?:[\w./-]+/)?{name}/?`[\]*]*(?:\(\S+\))?\s*[-:|—–](.+)")
    for number, line in enumerate(survey.lines(readme), 1):
        if (found := row.match(line)) and (text := prose.first_sentence(found[1].split("|")[0])):
            return Said(text[0].upper() + text[1:], (survey.excerpt(readme, number),))
    return None


def _in_manual(survey: Survey, part: Part) -> Said | None:
    """From the top of the manual's page of the same name: "A view is ...", "Acme has views"."""
    if part.kind:
        return None
    root = part.roots[0]
    name = singular(stem_of(root).lower())
    inner = divide([path for path in part.files if path.startswith(root)])
    largest = max(inner, key=lambda each: sum(survey.size[path] for path in inner[each]))
    subjects = "|".join(map(re.escape, (name, singular(stem_of(largest).lower()))))
    defines = re.compile(
        rf"(?:an? |the )?`?(?:{subjects})s?\b[^.]{{0,40}}? (?:is an?|is the|are) ", re.I
    )
    projects = "|".join(map(re.escape, sorted(project_names(survey)))) or "(?!)"
    subject = "|".join(map(re.escape, (stem(name), in_words(name))))
    offers = re.compile(rf"(?!this ).*\b(?:{projects}) [a-z]+s (?!\w+ed ).*\b(?:{subject})", re.I)
    pages = sorted((path for path in survey.manual if singular(_topic(path)) == name), key=len)
    openings = (said for page in pages for said in prose.opening_of(survey, page, 2))
    return next((s for s in openings if defines.match(s.text) or offers.match(s.text)), None)


def _topic(page: str) -> str:
    return stem_of(folder_of(page) if stem_of(page) == "index" else page).lower()


def _introduced(survey: Survey, symbol: Symbol | None) -> Said | None:
    if not symbol or not (said := prose.about_symbol(survey, symbol)):
        return None
    if re.match(rf"(?:(?:An?|The) )?`?{re.escape(symbol.name)}\b", said.text, re.IGNORECASE):
        return said
    return Said(f"{code_span(symbol.name)}: {said.text}", said.evidence, said.sequel)


def _family(survey: Survey, family: Family) -> Said:
    concrete = [m for m in family.members if m.id not in survey.subtypes] or list(family.members)
    names = list(dict.fromkeys(code_span(member.name) for member in concrete))
    text = (
        f"{len(family.members)} kinds of {code_span(family.base.name)}, "
        f"such as {listed(names[:3], 3)}."
    )
    return Said(text, tuple(_place(survey, symbol) for symbol in (family.base, *concrete[:3])))


def _contents(survey: Survey, part: Part) -> Said | None:
    """The names of what it holds are all that can be said for certain."""
    groups = {} if part.symbols else divide(part.files)
    if len(part.roots) > 1:
        groups = {root: [p for p in part.files if p.startswith(root)] for root in part.roots}
        if len(lead := groups[part.roots[0]]) > len(part.files) / 2 and len(lead) > 2:
            groups = divide(lead) | {root: groups[root] for root in part.roots[1:]}
    sizes = {r: sum(survey.size[p] for p in held) for r, held in groups.items() if not is_front(r)}
    if len(sizes) < (2 if part.kind else 3):
        return None
    roots = sorted(sizes, key=lambda root: (-sizes[root], root))
    if not part.kind:
        roots.sort(key=lambda root: concept_of(stem_of(root)) is UTILITIES)
    names = list(dict.fromkeys(code_span(stem_of(root)) for root in roots))
    largest = [max(groups[root], key=lambda path: survey.size[path]) for root in roots[:5]]
    return Said(f"Holds {listed(names, 5)}.", tuple(survey.excerpt(p, 1, 12) for p in largest))


def _provided(survey: Survey, part: Part) -> Said | None:
    """What the rest of the code comes here for."""
    ties = (tie for tie in Reach(survey, part).incoming() if tie.use is not Use.IMPORTS)
    users = Counter(used for _, used in {(tie.user, tie.used) for tie in ties})
    symbols = [survey.symbols[name] for name in users if name in survey.symbols]
    symbols = [
        s
        for s in symbols
        if not s.name.startswith("_") and s.name not in ("constructor", "default")
    ]
    symbols = [s for s in symbols if concept_of(s.name) is not ERRORS] or symbols
    symbols.sort(key=lambda symbol: (-users[symbol.id] * extent(survey, symbol) ** 0.5, symbol.id))
    if not (names := list(dict.fromkeys(code_span(s.qualified) for s in symbols))[:3]):
        return None
    if not part.kind and not _is_odds_and_ends(part) and part.roots[0] in survey.size:
        introduced = (_introduced(survey, s) for s in symbols[:2] if _speaks_for(survey, s, part))
        if said := next(filter(None, introduced), None):
            return said
    text = f"The rest of the code uses its {listed(names, 3)}."
    return Said(text, tuple(_place(survey, symbol) for symbol in symbols[:3]))


def _defined(survey: Survey, part: Part) -> Said | None:
    if not (symbols := by_rank(survey, top_level(survey, part))):
        return None
    names = list(dict.fromkeys(code_span(symbol.name) for symbol in symbols))
    return Said(f"Defines {listed(names, 3)}.", tuple(_place(survey, s) for s in symbols[:4]))


def _exports(survey: Survey, part: Part) -> Said | None:
    imported = {tie.used_path for path in part.files for tie in survey.uses[path]}
    near = imported | set(part.files)
    exports = [e for e in survey.entries if e.kind is EntryKind.EXPORT and e.path in near]
    exports.sort(key=lambda entry: (-survey.rank.get(entry.symbol, 0), entry.label))
    if not (names := list(dict.fromkeys(code_span(exported_name(entry)) for entry in exports))):
        return None
    places = tuple(survey.excerpt(entry.path, entry.line) for entry in exports[:4])
    return Said(f"What users import: {listed(names, 3)}.", places)


def _passed_on(survey: Survey, part: Part) -> Said | None:
    ties = [tie for tie in Reach(survey, part).outgoing() if tie.use is Use.IMPORTS]
    folders = {stem_of(folder_of(tie.used_path) or tie.used_path): tie for tie in ties}
    folders = {name: tie for name, tie in folders.items() if name not in ("src", "lib")}
    if len(folders) < 2:
        return None
    places = tuple(survey.excerpt(tie.user_path, tie.line) for tie in list(folders.values())[:4])
    return Said(f"Brings together {listed(list(map(code_span, folders)), 3)}.", places)


def _place(survey: Survey, symbol: Symbol) -> Excerpt:
    return survey.excerpt(symbol.path, survey.naming_line(symbol))
