"""How the map writes the names of projects, folders and files, and lists of names."""

import re

from codeloupe.codemap.analysis.code_index import TYPES, CodeIndex, folder_of, is_public, stem_of
from codeloupe.codemap.analysis.conventions import WORDS, name_words, word_table
from codeloupe.codemap.analysis.elements import common_folder, extent, is_index_file

_SPELLED_OUT = {short: " ".join(full) for short, full in word_table("map_abbreviations").items()}
_DECLARED_NAME = re.compile(
    r"""^\s*(?:"?name"?\s*[=:]\s*["']?|module\s+)(?:[\w@.-]+/)*?([\w.-]+)(?:/v\d+)?["',\s]*$""",
    re.MULTILINE,
)


def project_names(index: CodeIndex) -> set[str]:
    """The project's names in lower case, from its manifests and its code's folder."""
    outermost = [path for path in index.manifests if folder_of(path) == index.root]
    found = [match[1] for path in outermost if (match := _DECLARED_NAME.search(index.text(path)))]
    found.append(stem_of(common_folder(index.selection.texts)))
    return {name.lower() for name in found} - {"", "src", "lib"}


def name_of_root(index: CodeIndex, root: str) -> str:
    """A folder's or a file's name in words, spelled as its own definitions spell it."""
    stem = stem_of(root)
    if root.endswith("/"):
        return in_words(root.rstrip("/").rpartition("/")[2])
    types = [s for s in index.members.get(root, ()) if s.kind in TYPES and is_public(s)]
    if stem == "main":  # it may only declare a small type on the side
        types = [each for each in types if extent(index, each) >= index.size[root] / 5]
    if types and (is_index_file(root) or stem.lower() in {"main", *project_names(index)}):
        return in_words(max(types, key=lambda symbol: extent(index, symbol)).name)
    if is_index_file(root):
        return f"{stem_of(folder_of(root))} index".strip()
    spelled = (s.name for s in types if s.name.lower() == stem.lower())
    return in_words(next(spelled, stem))


def in_words(name: str) -> str:
    """`db` is "database", and `json_schema` is "JSON schema"."""
    if name.strip("_").lower() in _SPELLED_OUT:
        return _SPELLED_OUT[name.strip("_").lower()]
    found = name_words(name)
    if not found or any(len(word) == 1 or word.isdigit() for word in found):
        return name
    return " ".join(word.upper() if word in WORDS["acronyms"] else word for word in found)


def capitalised(text: str) -> str:
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() else text


def listed(names: list[str], most: int) -> str:
    """`a, b and c`, or `a, b and 4 more`."""
    shown = names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
