import pytest

from codeloupe.llm.reply_text import normalised, without_thoughts
from codeloupe.planning.editing.blocks import RefusedError, read_edits
from codeloupe.verification.drafts import parse_reply, whole_sentences
from tests.planning.support import block


@pytest.mark.parametrize(
    "thoughts",
    [
        "Hmm.\n</think>\n\n",
        "Hmm.</think>",
        "Hmm </think> ",
        "</think>",
        "Try:\n```\nx\n```\n</think>\n",
    ],
)
def test_thoughts_that_are_only_closed_are_dropped(thoughts):
    assert without_thoughts(f"{thoughts}It is `</think>`.", "").strip() == "It is `</think>`."


@pytest.mark.parametrize(
    ("reply", "prompt"),
    [
        ("It strips `</think>` [1].", ""),
        ("It strips </think> from replies [1].", 'TAG = "</think>"'),
        ("Like this:\n```\n</think>\n```", ""),
        (block("reply.txt", "", "</think>"), ""),
        ('{"title": "Strip </think> tags"}', ""),
    ],
)
def test_a_reply_about_the_tag_is_kept(reply, prompt):
    assert without_thoughts(reply, prompt) == reply


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("re\u2011try at \u22125\u00a0°C, 3–4 ti\u00admes", "re-try at -5 °C, 3–4 times"),
        ("So【1, 2】【3†L4-L9】. Or［4，5］.", "So [1, 2][3]. Or [4, 5]."),
        ("【重要】 stays", "【重要】 stays"),
        ("Copied: X\u2011Key, not Y\u2011Key", "Copied: X\u2011Key, not Y-Key"),
    ],
)
def test_characters_are_made_ordinary_unless_the_source_has_them(written, plain):
    assert normalised(written, "The X\u2011Key header") == plain


def test_every_number_in_wide_brackets_is_cited():
    [draft] = parse_reply("The gate opens at six【1, 3】.")
    assert (draft.text, draft.cites.numbers) == ("The gate opens at six.", (1, 3))


@pytest.mark.parametrize(
    "end",
    [
        " It shuts at",
        " It shuts, e.g. On Sundays, at",
        " It costs 40.",
        " It shuts at nine [2",
        " It shuts at nine [2]",
        "\n- It shuts when the last of the visitors has\n  left the",
        "\n```python\nopen(",
    ],
)
def test_the_end_of_a_cut_reply_is_dropped(end):
    assert whole_sentences(f"It opens at six [1].{end}", was_cut=True) == "It opens at six [1]."


@pytest.mark.parametrize(
    "reply", ["Six", "It opens [1]. It shuts [2]", "It has:\n- a gate\n- a bell", "So. Run `go()`."]
)
def test_a_finished_reply_needs_no_full_stop(reply):
    assert whole_sentences(reply, was_cut=False) == reply


def test_half_a_sentence_is_noticed_although_the_server_says_stop():
    assert whole_sentences("It opens [1]. It shuts unless", was_cut=False) == "It opens [1]."


def test_edits_are_refused_wherever_their_last_block_is_cut():
    first, second = block("a.py", "x = 1", "x = 2"), block("b.py", "y = 1", "y = 2").rstrip()
    for end in range(len("FILE"), len(second)):
        with pytest.raises(RefusedError):
            read_edits(first + second[:end], ["a.py", "b.py"])
    assert len(read_edits(first + second, ["a.py", "b.py"]).blocks) == 2
