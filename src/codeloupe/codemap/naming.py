"""What to call a project, a folder and a file."""

import re

from codeloupe.codemap.parts import common_folder, extent, is_front
from codeloupe.codemap.survey import TYPES, Survey, folder_of, is_public, stem_of
from codeloupe.codemap.vocabulary import in_words

_DECLARED_NAME = re.compile(
    r"""^\s*(?:"?name"?\s*[=:]\s*["']?|module\s+)(?:[\w@.-]+/)*?([\w.-]+)(?:/v\d+)?["',\s]*$""",
    re.MULTILINE,
)


def project_names(survey: Survey) -> set[str]:
    """In lower case, from the outermost manifests and the folder that holds the code."""
    outermost = [path for path in survey.manifests if folder_of(path) == survey.root]
    found = [match[1] for path in outermost if (match := _DECLARED_NAME.search(survey.text(path)))]
    found.append(stem_of(common_folder(survey.size)))
    return {name.lower() for name in found} - {"", "src", "lib"}


def name_of_root(survey: Survey, root: str) -> str:
    """A folder's or a file's name in words, spelled as its own definitions spell it."""
    stem = stem_of(root)
    if root.endswith("/"):
        return in_words(root.rstrip("/").rpartition("/")[2])
    types = [s for s in survey.members.get(root, ()) if s.kind in TYPES and is_public(s)]
    if types and (is_front(root) or stem.lower() in {"main", *project_names(survey)}):
        return in_words(max(types, key=lambda symbol: extent(survey, symbol)).name)
    if is_front(root):
        return f"{stem_of(folder_of(root))} index".strip()
    spelled = (s.name for s in types if s.name.lower() == stem.lower())
    return in_words(next(spelled, stem))
