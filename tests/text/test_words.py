from importlib import resources

from codeloupe.text.negation import count_negations
from codeloupe.text.sentences import split_sentences
from codeloupe.text.synonyms import base_form, canonical, related, synonyms
from codeloupe.text.tokens import content_terms, stem
from codeloupe.text.words import word_groups, word_set


def test_every_word_list_opens_with_its_reason_and_has_words():
    lists = [
        f for f in resources.files("codeloupe.text.words").iterdir() if f.name.endswith(".txt")
    ]
    assert lists
    for file in lists:
        assert file.read_text(encoding="utf-8").startswith("# "), file.name
        assert word_set(file.name.removesuffix(".txt")), file.name


def test_the_synonym_table_is_well_formed():
    groups = word_groups("synonyms")
    assert {kind for kind, *_ in groups} == {"same:", "synonyms:", "related:"}
    same = [term for kind, *words in groups if kind == "same:" for term in {*map(stem, words)}]
    assert len(same) == len(set(same))


def test_each_kind_of_synonym_includes_the_stricter_ones():
    assert canonical(stem("notification")) == canonical(stem("notify"))
    assert canonical(stem("remove")) != canonical(stem("delete"))
    delete = [stem("delete")]
    assert stem("remove") in synonyms(delete)
    assert synonyms(delete) < related(delete)
    assert stem("delete") not in related(delete)
    assert base_form("sent") == "send"


def test_negations_are_counted_whatever_the_apostrophe():
    assert count_negations("It doesn’t retry, and NEVER logs.") == 2
    assert count_negations("A no-op returns None unless it is set.") == 0
    assert count_negations("All routes except one", with_exceptions=True) == 1


def test_stop_words_are_left_out_and_identifiers_split():
    assert content_terms("Where is the signPayload?") == ["sign", "payload", "signpayload"]


def test_sentences_do_not_end_at_abbreviations_or_inside_code():
    text = "See e.g. Table 2. Call `a. B` now. [1] Done."
    assert split_sentences(text) == ["See e.g. Table 2.", "Call `a. B` now. [1]", "Done."]
