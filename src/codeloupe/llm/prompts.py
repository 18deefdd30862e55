"""Prompts are template files. A folder of the user's replaces them one by one."""

import hashlib
import re
from pathlib import Path

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from codeloupe.errors import UnreadableError
from codeloupe.llm.chat import ModelError
from codeloupe.reading.text import decode

BUILT_IN = Path(__file__).with_name("templates")


class PromptError(ModelError):
    """A template cannot be used."""


class Prompts:
    """The templates as they were when this was made."""

    def __init__(self, folder: Path | None = None) -> None:
        self._files = {file.name: file for file in BUILT_IN.glob("*.jinja")}
        if folder:
            self._files |= self._replacements(folder.expanduser())
        texts = {name: _text_of(file) for name, file in sorted(self._files.items())}
        self.fingerprint = hashlib.sha256(repr(texts).encode()).hexdigest()[:16]
        self._templates = SandboxedEnvironment(
            loader=jinja2.DictLoader(texts), undefined=jinja2.StrictUndefined, trim_blocks=True
        )
        self._templates.filters["inside"] = _inside

    def render(self, template: str, /, **values: object) -> str:
        name = f"{template}.jinja"
        try:
            return self._templates.get_template(name).render(values).strip()
        except Exception as error:  # a template's expressions can raise anything
            line = f", line {error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
            raise PromptError(
                f"The prompt {self._files[name]}{line} is broken: {str(error).rstrip('.')}. "
                f"It may use: {', '.join(values) or 'no variables'}. Fix it, or delete it to use "
                "the built-in one."
            ) from None

    def _replacements(self, folder: Path) -> dict[str, Path]:
        if not folder.is_dir():
            raise PromptError(f"CODELOUPE_PROMPTS names {folder}, which is not a folder.")
        found = {f.name.lower(): f for f in folder.iterdir() if f.suffix.lower() == ".jinja"}
        found = {name: file for name, file in found.items() if not name.startswith(".")}
        if unknown := sorted(found.keys() - self._files.keys()):
            raise PromptError(
                f"{found[unknown[0]]} replaces no prompt. Give it the name of one in {BUILT_IN}."
            )
        return found


def _text_of(file: Path) -> str:
    try:
        return decode(file.read_bytes())
    except OSError as error:
        raise PromptError(f"The prompt {file} cannot be read: {error.strerror}.") from None
    except UnreadableError as error:
        raise PromptError(f"The prompt {file} holds {error}. Save it as plain text.") from None


def _inside(text: str, tag: str) -> str:
    """Keep quoted text from opening or closing the tag that it is wrapped in."""
    return re.sub(rf"<(?=/?{re.escape(tag)}\b)", "< ", text, flags=re.IGNORECASE)
