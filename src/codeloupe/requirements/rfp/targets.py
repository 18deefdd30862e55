"""Which source a question about "the RFP" means."""

from collections.abc import Sequence

from codeloupe.requirements.extraction.documents import Document
from codeloupe.requirements.finder import RequirementFinder
from codeloupe.requirements.rfp.library import SOLICITATION, opening, requirement_documents
from codeloupe.storage.catalog import SourceKind, SourceRecord
from codeloupe.text.tokens import STOP_WORDS, terms

_SAID_OF_ANY = frozenset(
    terms(
        "rfp rfq rfi request proposal quote tender solicitation bid document requirements pdf docx "
        "md analyse analyze analysis draft write outline response case studies gaps fit upload "
        + " ".join(STOP_WORDS)
    )
)


def candidates(
    question: str, records: Sequence[SourceRecord], finder: RequirementFinder
) -> tuple[str, ...]:
    """One that the question names; else the user's own before a sample, an RFP before a spec."""
    asked = set(terms(question)) - _SAID_OF_ANY
    ranks: dict[str, tuple[bool, int, bool, bool]] = {}
    for record in records:
        if record.generation and (
            documents := requirement_documents(finder.extraction(record.name))
        ):
            ranks[record.name] = _rank(record, documents, asked)
    best = max(ranks.values(), default=None)
    return tuple(name for name, rank in ranks.items() if rank == best)


def _rank(
    record: SourceRecord, documents: Sequence[Document], asked: set[str]
) -> tuple[bool, int, bool, bool]:
    name = set(terms(record.name.replace("_", " "))) - _SAID_OF_ANY
    titles = {term for document in documents for term in terms(f"{document.path} {document.title}")}
    shared = len(asked & (name | titles))
    is_sample = record.kind is SourceKind.SAMPLE
    is_solicitation = any(SOLICITATION.search(opening(document)) for document in documents)
    # One word in common with a title may be chance, and must not put a sample first.
    named = shared if shared > 1 or (asked & name and not is_sample) else 0
    return (
        bool(name) and name <= asked,
        named,
        not is_sample and not record.symbols,
        is_solicitation,
    )
