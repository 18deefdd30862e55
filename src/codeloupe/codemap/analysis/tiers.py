"""Divides a web application's code into its front ends, its back end and its other packages."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codeloupe.codemap.analysis import clustering
from codeloupe.codemap.analysis.code_index import PAGES, CodeIndex, EdgeKind, folder_of
from codeloupe.codemap.analysis.conventions import SCREEN_ENDINGS
from codeloupe.codemap.analysis.display_names import capitalised, name_of_root
from codeloupe.codemap.analysis.elements import TEMPLATES, Element, common_folder, divide
from codeloupe.codemap.analysis.web_ties import template_folder
from codeloupe.codemap.model import NodeType
from codeloupe.graph.model import EntryKind, path_of
from codeloupe.inventory.model import Table

FRONT_END, CLIENTS, BACK_END, PACKAGES = "Front end", "Clients", "Back end", "Other packages"
_BROWSER_ENDINGS = (*SCREEN_ENDINGS, ".js", ".mjs", ".ts")
_MOST_IN_THE_BACK_END = 8  # two rows
_MOST_IN_A_BAND = 3


def tiers_of(index: CodeIndex) -> list[tuple[str, Element]]:
    """Each component with its band. One back end is shown in its parts, and several as a whole."""
    return _Tiers(index).components()


class _Tiers:
    def __init__(self, index: CodeIndex) -> None:
        self._index = index
        self._serving = {path_of(e.symbol) for e in index.entries if e.kind is EntryKind.ROUTE}
        uses = (use for table in index.own(Table) for use in (*table.reads, *table.writes))
        self._on_server = self._serving | {use.path for use in uses}
        self._requesting = {
            path
            for path, edges in index.uses.items()
            if any(edge.kind is EdgeKind.REQUESTS for edge in edges)
        }

    def components(self) -> list[tuple[str, Element]]:
        fronts, backs, packages = self._programs()
        has_screens = any(path.endswith(SCREEN_ENDINGS) for files in fronts for path in files)
        has_page = any(map(self._has_page, fronts))
        band = FRONT_END if has_screens or has_page or self._index.templates else CLIENTS
        front = self._cards(fronts, "Other clients")
        if len(front) == 1 and (has_screens or has_page):
            front = [replace(front[0], name=FRONT_END)]
        if templates := self._index.templates:
            folders = Counter(map(template_folder, templates))
            roots = tuple(folder for folder, _ in folders.most_common())
            name = f"{roots[0]}#templates"
            front.append(Element(name, TEMPLATES, NodeType.COMPONENT, templates, roots=roots))
        others = self._cards(packages, PACKAGES, 2)
        if len(backs) == 1:
            back = clustering.components(self._index, backs[0], _MOST_IN_THE_BACK_END)
        else:
            back = self._cards(backs, "Other back ends", _MOST_IN_THE_BACK_END)
        bands = ((band, front), (BACK_END, back), (PACKAGES, others))
        return [(name, element) for name, elements in bands for element in elements]

    def _programs(self) -> tuple[list[list[str]], list[list[str]], list[list[str]]]:
        """The files of each front end, back end and other package."""
        fronts: list[list[str]] = []
        backs: list[list[str]] = []
        rest: list[list[str]] = []
        for files in self._projects():
            if self._serving.isdisjoint(files):
                is_front = self._has_page(files) or self._is_browser_code(files, needs_request=True)
                (fronts if is_front else rest).append(files)
            else:
                front = set(self._front_within(files))
                fronts += [sorted(front)] * bool(front)
                backs.append([path for path in files if path not in front])
        packages = []
        for files in rest:
            if len(backs) == 1 and self._belongs_to(backs[0], files):
                backs[0] += files
            else:
                packages.append(files)
        return fronts, backs, packages

    def _projects(self) -> list[list[str]]:
        """The files under each manifest."""
        index = self._index
        folders = sorted({folder_of(path) for path in index.manifests}, key=len, reverse=True)
        found: dict[str, list[str]] = defaultdict(list)
        for path in index.selection.texts:
            found[next(filter(path.startswith, folders), "")].append(path)
        return list(found.values())

    def _belongs_to(self, back: Sequence[str], files: Sequence[str]) -> bool:
        """Whether the two use each other, as the modules of one program do."""
        index, inside = self._index, set(back)
        users = (edge.user_path for path in files for edge in index.used_by[path])
        used = (edge.used_path for path in files for edge in index.uses[path])
        return not inside.isdisjoint((*users, *used)) or not self._on_server.isdisjoint(files)

    def _has_page(self, files: Sequence[str]) -> bool:
        """Whether a page that a browser loads stands beside the code or just above it."""
        folder = common_folder(files)
        near = (folder, folder_of(folder.rstrip("/")))
        pages = (f"{each}{name}" for each in near for name in PAGES)
        is_script = any(path.endswith(_BROWSER_ENDINGS) for path in files)
        return is_script and not self._index.paths.isdisjoint(pages)

    def _is_browser_code(self, files: Sequence[str], needs_request: bool = False) -> bool:
        screens = sum(path.endswith(SCREEN_ENDINGS) for path in files)
        requests = any(p in self._requesting and p.endswith(_BROWSER_ENDINGS) for p in files)
        return requests or (not needs_request and screens >= len(files) / 2)

    def _is_script_folder(self, files: Sequence[str]) -> bool:
        """A folder of JavaScript, where the server is written in another language."""
        is_node = any(path.endswith(_BROWSER_ENDINGS) for path in self._serving)
        return not is_node and len(files) > 1 and all(p.endswith(_BROWSER_ENDINGS) for p in files)

    def _front_within(self, files: Sequence[str]) -> Iterator[str]:
        """The folders of a back end's project that hold screens, and that it does not call."""
        for held in divide(files).values():
            if not self._on_server.isdisjoint(held):
                yield from self._front_within(held) if len(held) > 1 else ()
            elif self._is_browser_code(held) or self._is_script_folder(held):
                users = {edge.user_path for path in held for edge in self._index.used_by[path]}
                yield from held if self._serving.isdisjoint(users) else ()

    def _cards(
        self, programs: list[list[str]], rest_name: str, most: int = _MOST_IN_A_BAND
    ) -> list[Element]:
        size = self._index.size
        programs = sorted(programs, key=lambda files: (-sum(size[p] for p in files), files[0]))
        cards = list(map(self._card, programs))
        if len(cards) > most:
            rest = cards[most - 1 :]
            files = tuple(sorted(path for card in rest for path in card.files))
            roots = tuple(card.roots[0] for card in rest)
            more = replace(rest[0], id=f"{rest[0].id}#others", name=rest_name, kind=rest_name)
            cards[most - 1 :] = [replace(more, files=files, roots=roots, parts=tuple(rest))]
        return cards

    def _card(self, files: list[str]) -> Element:
        """A program is named for its manifest's folder, if no other code shares that."""
        index = self._index
        root = files[0] if len(files) == 1 else common_folder(files)
        for folder in map(folder_of, reversed(index.manifests)):
            under = (path for path in index.selection.texts if path.startswith(folder))
            if root.startswith(folder) and sum(1 for _ in under) == len(files):
                root = folder
                break
        is_shared = sum(path.startswith(root) for path in index.selection.texts) > len(files)
        parts = clustering.components(index, files) if len(files) > clustering.MOST else []
        return Element(
            f"{root}#{len(files)}" if is_shared or root in index.size else root.rstrip("/"),
            capitalised(name_of_root(index, root)) or "Top folder",
            NodeType.COMPONENT,
            tuple(sorted(files)),
            roots=tuple(divide(files)) if is_shared else (root,),
            parts=tuple(parts),
        )
