"""Normalize typeset text: ligatures, special hyphens, invisible characters and superscripts."""

import re
import unicodedata

SOFT_HYPHEN = "\u00ad"
UNSPACED = "\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\ufe10-\ufe4f\uff00-\uffef"
"""The character ranges of scripts that put no spaces between words."""

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
# Ligatures, Arabic and vertical presentation forms, and radicals that stand in for ideographs.
_PRESENTATION_FORMS = re.compile("[\u2f00-\u2fdf\ufb00-\ufdff\ufe10-\ufe19\ufe30-\ufefc]+")
_TYPESET_HYPHENS = re.compile("[\u2010\u2011]")


def one_line(text: str) -> str:
    """The text with single spaces, plain letters and no invisible characters."""
    text = _INVISIBLE.sub("", text)
    if not text.isascii():
        text = _PRESENTATION_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
        text = unicodedata.normalize("NFC", _TYPESET_HYPHENS.sub("-", text))
    return " ".join(text.split())


def superscript(mark: str, after: str) -> str:
    """A superscript, written so that it fuses with neither a number nor the end of a sentence."""
    if mark in ("st", "nd", "rd", "th", "er", "e", "TM") or not any(map(str.isalnum, mark)):
        return mark
    space = " " if after.endswith((".", ",", ";", ":", "?", "!", "”", '"')) else ""
    return space + (mark if mark.startswith(("[", "(")) else f"^{mark}")
