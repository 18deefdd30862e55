"""Names that have moved."""

from codeloupe.text.markdown import CODE_SPAN, as_name, code_span, mask_code
from codeloupe.text.sentences import sentence_spans, split_sentences
from codeloupe.verification.model import Form, Sentence, Verdict, confidence, leads_in, taken

__all__ = [
    "CODE_SPAN",
    "Form",
    "Sentence",
    "Verdict",
    "as_name",
    "code_span",
    "confidence",
    "leads_in",
    "mask_code",
    "sentence_spans",
    "split_sentences",
    "taken",
]
