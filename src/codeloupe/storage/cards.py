"""Cards: the short text that is embedded in place of a passage.

MiniLM was trained on sentences. Given raw code, it spends its few tokens on punctuation, so a
card holds the words that say what the code is for.
"""

import re
from pathlib import PurePosixPath

from codeloupe.reading.filetypes import Category
from codeloupe.storage.generation import StoredPassage
from codeloupe.text.tokens import pieces, words

CARD_VERSION = 1
CARD_TOKENS = {Category.CODE: 64, Category.PROSE: 96, Category.DOCUMENT: 224}
"""What is embedded, in this order, and at what length. Data needs keywords only."""

_COMMENT = re.compile(
    r'"""(.*?)(?:"""|\Z)|/\*(.*?)(?:\*/|\Z)|(?:(?<![:\w])//+!?|#(?= ))([^\n]*)', re.DOTALL
)
_LEGAL = re.compile(r"copyright|spdx-|licen[sc]ed? under", re.IGNORECASE)
_SYNTAX = frozenset(
    """and any as async await bool break case class cls const continue crate def dict elif else end
    except export extends false final fn for from func function if impl import in instanceof int
    is let list mut namespace new nil none not null of or package param pass private protected pub
    public return returns self static std str string struct template the this true try type
    typename typeof undefined use using var void while with""".split()  # noqa: SIM905
)


def card(passage: StoredPassage, category: Category) -> str:
    path = PurePosixPath(passage.path)
    if category is Category.DOCUMENT:
        return f"{passage.heading}\n{passage.text}"
    where = " ".join(_plain_words(f"{path.parent.name} {path.stem}"))
    if category is Category.PROSE:
        return f"{where}. {passage.heading}. {' '.join(words(passage.text))}"
    names = dict.fromkeys(_plain_words(" ".join((passage.heading, *passage.names))))
    comments = ["".join(groups) for groups in _COMMENT.findall(passage.text)]
    described = _plain_words(" ".join(text for text in comments if not _LEGAL.search(text)))
    said = {*names, *described, *_SYNTAX}
    code = dict.fromkeys(_plain_words(_COMMENT.sub(" ", passage.text)))
    rest = [word for word in code if word not in said and len(word) > 2]
    return f"{where}. {' '.join(names)}. {' '.join(described[:40])}. {' '.join(rest[:60])}"


def _plain_words(text: str) -> list[str]:
    return [piece for word in words(text) for piece in pieces(word) if not piece.isdigit()]
