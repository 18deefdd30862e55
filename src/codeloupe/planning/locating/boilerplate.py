"""Removes issue-template headings and lists of versions from a change request."""

import re

_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_IMAGE = re.compile(r"!\[[^]\n]{0,200}]\([^)\s]{0,500}\)|</?(?:details|summary|img|br|p)\b[^<>]*>")
_SET_UP = (
    r"(?:(?:your|my) )?(?:environment|system|platform|operating system|os|set-?up|browsers?"
    r"|(?:[\w.]+ ){0,2}versions?)(?: (?:info|information|details))?|(?:pre-?flight )?check ?list"
    r"|code of conduct"
)
_PROMPT = (
    r"(?:(?:bug|issue|error|problem|feature) )?(?:description|report|request|summary)|details"
    r"|describe (?:the|alternatives|your) [\w' ]{1,40}"
    r"|(?:how |steps |code )?to reproduce[\w ]{0,15}"
    r"|(?:minimal )?(?:reproduction|example|code sample)(?: steps| code)?|screenshots?"
    r"|(?:expected|actual|current|observed|desired) (?:behaviou?r|results?|output)"
    r"|additional (?:context|information)|(?:possible|proposed) solution|motivation|use case"
    r"|what (?:happened|did you (?:expect|do|see)[\w ]{0,20})|your project|(?:relevant )?log output"
    r"|is your feature request related[\w ?.]{0,40}|no response|n/a|last modified by [\w ]{1,40}"
)
_MARKS = " \t#*_:?.()"
_SET_UP_HEADING = re.compile(_SET_UP, re.IGNORECASE)
_TEMPLATE_LINE = re.compile(f"{_SET_UP}|{_PROMPT}", re.IGNORECASE)
_HEADING = re.compile(r"#{1,6} .*|\*\*.*\*\*:?")
_TICKED_PROMISE = re.compile(r"[-*] \[[ xX]] (?:I\b|I'|.*\b(?:version|duplicate|conduct))")
_VERSION = re.compile(r"[-* ]*[\w .*/-]{1,40}?(?:[:=]+| )[ *`]*v?\d+\.\d+\.\d[\w.+-]*`?")
_INVENTORY = re.compile(r"[-*|] .*|[\w ./*-]{1,30}[:=].*|.*\d\.\d.*|\S*")
_LONGEST_TEMPLATE_LINE = 200


def without_boilerplate(text: str) -> list[str]:
    """The lines that the reporter wrote about the problem."""
    kept: list[str] = []
    in_set_up = False
    for line in _IMAGE.sub(" ", _COMMENT.sub("", text)).splitlines():
        bare = line.strip()
        if len(bare) > _LONGEST_TEMPLATE_LINE:
            kept.append(line)
        elif _TEMPLATE_LINE.fullmatch(label := bare.strip(_MARKS)):
            in_set_up = bool(_SET_UP_HEADING.fullmatch(label))
        else:
            # The list of versions ends at the next heading, or where sentences resume.
            in_set_up = in_set_up and not _HEADING.fullmatch(bare)
            in_set_up = in_set_up and bool(_INVENTORY.fullmatch(bare))
            is_version = bool(kept) and _VERSION.fullmatch(bare)
            if not (in_set_up or is_version or _TICKED_PROMISE.match(bare)):
                kept.append(line)
    return kept
