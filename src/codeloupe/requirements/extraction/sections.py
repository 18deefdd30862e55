"""What the title of a section says about the text under it."""

import functools

from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.requirements.model import Level
from codeloupe.requirements.patterns import any_of

_BACKGROUND = any_of(
    r"background introduction purpose about_(?:us|the|this) history definitions? glossary acronyms "
    r"abbreviations references (?:applicable|related|reference)_documents rationale assumptions "
    r"current_(?:state|system|environment|situation) table_of_contents lessons what_we_\w+ "
    r"out_of_scope non-?goals exclusions won.t_have "
    r"(?:government|buyer|client|customer|agency|authority)(?:.s)?[-\s](?:furnished|responsibilities)"
)
_DUTIES = {
    Level.MAY: any_of(r"optional could[-\s]haves? nice[-\s]to[-\s]haves?"),
    Level.SHOULD: any_of(r"objectives? goals should[-\s]haves? desirable desired user_stories"),
    Level.MUST: any_of(
        r"requirements? tasks? scope deliverables responsibilities duties capabilities features "
        r"constraints acceptance_criteria must[-\s]haves? mandatory services_required "
        r"work_to_be_performed service_levels? checklist qualifications definition_of_done"
    ),
}
_OF_THE_PRODUCT = any_of("requirements? acceptance_criteria constraints features capabilities")
_ONLY_DESCRIBES = any_of("evaluation contents")


@functools.lru_cache(maxsize=256)
def is_background(heading: str) -> bool:
    title = heading.rpartition(HEADING_SEPARATOR)[2]
    return _BACKGROUND.search(title) is not None and not _DUTIES[Level.MUST].search(
        _BACKGROUND.sub("", title)
    )


@functools.lru_cache(maxsize=256)
def level_under(heading: str) -> Level | None:
    """The level of a bare list in this section. The document's own title says nothing of that."""
    titles = heading.split(HEADING_SEPARATOR)
    for title in reversed(titles[1:][-2:] or titles):
        if is_background(title) or _ONLY_DESCRIBES.search(title):
            return None
        if level := level_named(title):
            return level
    return None


def specifies(heading: str) -> bool:
    """Whether even a plain description, listed here, is of what has to be built."""
    titles = heading.split(HEADING_SEPARATOR)
    return any(map(_OF_THE_PRODUCT.search, titles[1:][-2:] or titles))


def level_named(text: str) -> Level | None:
    return next((level for level, words in _DUTIES.items() if words.search(text)), None)
