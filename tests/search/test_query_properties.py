"""Seeded properties of the query parser."""

import random

import pytest

from codeloupe import CodeloupeError
from codeloupe.search.query import Filter, parse_query, plain_query
from codeloupe.text.tokens import fold, terms

EXAMPLES = 300
WORDS = ["fee", "parseHTTPHeader", "get_user", "Größe", "日本語", "v2", "the", "a.b", "C++", "3/4"]
SCRAPS = [
    *'"“”/\\-:()[]{}|*+?^$.,<>=!#& \n\0\ud800\u0301\u00ad',
    *("path:", "lang:", "-kind:", "(?", "(?i)", "(?x)", "(?V1)", "(?<", "(?P", "(*", "[[:"),
    *("\\p{", "\\N{", "\\L<", "\\g<", "\\1", "\\x", "{2,", "{e<=1}", "9", "a", "L", "R", "u"),
]


def random_part(rng):
    """What is typed, and the words, filter and pattern's match that it stands for."""
    text = " ".join(rng.choices(WORDS, k=rng.randint(1, 3)))
    field, excludes = rng.choice(["path", "lang", "kind"]), rng.random() < 0.5
    prefix, word = f"{'-' * excludes}{field}:", rng.choice(WORDS)
    return rng.choice(
        [
            (text, text, None, None),
            (prefix + word, "", Filter(field, word, excludes), None),
            (f'{prefix}"{text}"', "", Filter(field, text, excludes), None),
            (rng.choice(['"{}"', "“{}”"]).format(text), text, None, text),
            (r"/fee \d{2}\/[ab]/", "fee", None, "fee 25/a"),
        ]
    )


def test_operators_are_read_in_any_order_and_the_words_are_kept():
    rng = random.Random(1)
    for _ in range(EXAMPLES):
        parts = [random_part(rng) for _ in range(rng.randint(1, 5))]
        typed, words, filters, matched = (list(filter(None, c)) for c in zip(*parts, strict=True))
        query = parse_query(rng.choice([" ", "  ", "\n", "\t"]).join(typed))
        assert (query.text, list(query.filters)) == (" ".join(words), filters), typed
        for condition, text in zip(query.conditions, matched, strict=True):
            assert condition.pattern.search(fold(text)), typed


def test_a_phrase_finds_its_text_however_that_is_cased_and_wrapped():
    rng = random.Random(2)
    for _ in range(EXAMPLES):
        words = rng.choices([*WORDS, "(x)", "[a-z]*", "\\d", "$5", "é"], k=rng.randint(1, 5))
        [condition] = parse_query('"{}"'.format(" ".join(words))).conditions
        cased = (word.upper() if word.isascii() and rng.random() < 0.5 else word for word in words)
        text = "x = " + rng.choice([" ", "\n    ", "\t"]).join(cased) + "."
        assert condition.pattern.search(fold(text)), words
        assert set(condition.terms) <= set(terms(text)), words  # or its file is never scanned


def test_anything_typed_is_read_or_refused_and_no_phrase_matches_everything():
    rng = random.Random(3)
    for _ in range(5 * EXAMPLES):
        scraps = "".join(rng.choices(SCRAPS, k=rng.randint(1, 8)))
        typed = rng.choice(["{}", "/{}/", "/{}/", '"{}"', "fee {} path:a"]).format(scraps)
        assert not plain_query(typed).conditions
        try:
            query = parse_query(typed)
        except CodeloupeError as error:
            assert "regular expression" in str(error)
            continue
        assert not any(c.is_phrase and c.pattern.search("") for c in query.conditions), typed


@pytest.mark.parametrize(
    "pattern", ["a{2000000}", "((a{99}){99}){199,}", "(?x)a{2 000 000}", "(" * 18 + "a" + ")+" * 18]
)
def test_a_pattern_that_would_fill_the_memory_as_it_is_compiled_is_refused(pattern):
    with pytest.raises(CodeloupeError, match="repeats"):
        parse_query(f"/{pattern}/")


def test_usual_counts_are_allowed():
    uuid = r"\w{8}-\w{4}-\w{4}-\w{4}-\w{12}"
    assert len(parse_query(rf"/{uuid} {uuid}/ /^.{{500,}}$/ /a{{1,99999}}/").conditions) == 3
