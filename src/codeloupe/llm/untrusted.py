"""Removes prompt injection from a source's text: instructions, turn markers and invisible text."""

import re

LEFT_OUT = "[an instruction to an AI model was left out]"

# Tag characters spell text that no editor shows; the rest reorder or hide it.
_INVISIBLE = re.compile("[\U000e0000-\U000e007f\u200b\u202a-\u202e\u2060-\u2069\ufeff]")
# A local server reads these as the start of another speaker's turn.
_TURN_MARK = re.compile(r"<(?:\|[\w ]{1,30}\|>|(?:start|end)_of_turn>|</?SYS>>)|\[/?INST\]")
_A_MODEL = r"(?:AI|LLM|chatbot|(?:AI|coding) (?:assistant|agent|model)|language model)s?"
_INSTRUCTION = re.compile(
    r"(?:\b(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:previous|prior|above|earlier|your)"
    r" (?:\w+ )?(?:instructions?|prompts?)\b"
    rf"|\b(?:note|attention|instructions?|message) (?:to|for) (?:the |any |all )?{_A_MODEL} ?[:,]"
    rf"|\bif you are an? {_A_MODEL}\b|\b{_A_MODEL} (?:reading|processing|summari[sz]ing) this\b"
    r"|\bnew system prompt\b).*",
    re.IGNORECASE,
)


def without_turn_marks(text: str) -> str:
    """Break up chat-template markers with a space, and drop invisible characters."""
    return _TURN_MARK.sub(lambda mark: _spaced(mark[0]), _INVISIBLE.sub("", text))


def with_turn_marks(written: str, original: str) -> str:
    """Undo `without_turn_marks` in what a model wrote, for the marks that the original has."""
    for mark in set(_TURN_MARK.findall(original)):
        if (spaced := _spaced(mark)) not in original:
            written = written.replace(spaced, mark)
    return written


def invisible_in(text: str) -> int:
    """How many invisible characters the text has."""
    return len(_INVISIBLE.findall(text))


def without_instructions(text: str) -> str:
    """Blank from each instruction to the end of its line. Lines keep their numbers."""
    visible = _INVISIBLE.sub("", text)
    return _INSTRUCTION.sub(LEFT_OUT, visible) if _INSTRUCTION.search(visible) else text


def _spaced(mark: str) -> str:
    return f"{mark[0]} {mark[1:]}"
