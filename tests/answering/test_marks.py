from dataclasses import replace

import pytest

from codeloupe.answering.conversations import STORED_ANSWER
from codeloupe.answering.markdown import conversation_markdown, whole_text
from codeloupe.answering.model import Answer, Intent, Status
from codeloupe.evidence import Excerpt
from codeloupe.verification.drafts import parse_reply
from codeloupe.verification.model import CheckedBy, Form, Sentence, Verdict
from codeloupe.verification.presentation import LEGEND

PLACE = Excerpt(source="shop", path="fees.py", start_line=1, end_line=2, text="FEE = 25")
JUDGED = Sentence(
    text="The fee is 25.", citations=(PLACE,), verdict=Verdict.SUPPORTED, checked_by=CheckedBy.JUDGE
)
UNCONFIRMED = Sentence(text="It is daily.", citations=(PLACE,), verdict=Verdict.UNCONFIRMED)


def answer(*sentences, model="writer"):
    built = Answer(
        question="Fee?",
        resolved="Fee?",
        status=Status.ANSWERED,
        intent=Intent.SEARCH,
        text="",
        model=model,
        sentences=sentences,
    )
    return replace(built, text=whole_text(built))


def test_only_an_unconfirmed_sentence_is_marked_and_the_mark_is_explained_once():
    mixed = answer(JUDGED, replace(UNCONFIRMED, continues=True))
    assert mixed.text == f"The fee is 25. [fees.py:1-2] It is daily. [fees.py:1-2]†\n\n{LEGEND}"
    assert mixed.byline == "Written by writer. 1 of 2 statements unconfirmed."
    assert "†" not in answer(JUDGED).text


@pytest.mark.parametrize("form", [Form.PROSE, Form.ITEM, Form.QUOTATION, Form.CODE])
def test_a_marked_answer_reads_back_as_the_same_sentences(form):
    marked = answer(replace(UNCONFIRMED, form=form), replace(JUDGED, continues=True))
    plain = answer(replace(JUDGED, text=UNCONFIRMED.text, form=form), marked.sentences[1])
    assert "]†" in marked.text
    assert parse_reply(marked.text) == parse_reply(plain.text)


@pytest.mark.parametrize(("model", "is_marked"), [("writer", True), ("", False)])
def test_a_models_sentence_from_an_earlier_version_is_shown_as_unconfirmed(model, is_marked):
    stored = STORED_ANSWER.dump_python(answer(JUDGED, model=model), mode="json")
    del stored["sentences"][0]["checked_by"]
    opened = STORED_ANSWER.validate_python(stored)
    exported = conversation_markdown([opened])
    assert "The fee is 25. [fees.py:1-2]" in exported
    assert ("]†" in exported, bool(opened.unconfirmed)) == (is_marked, is_marked)
