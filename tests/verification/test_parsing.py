"""Reading sentences and citations out of Markdown."""

import random

import pytest

from codeloupe.evidence import Place, Unit
from codeloupe.verification.drafts import parse_reply
from codeloupe.verification.places import WrittenPlace, odd_paths_among

LINE_FORMS = [
    "[{path}:{first}-{last}]",
    "({path}:{first}-{last})",
    "(`{path}:{first}-{last}`)",
    "[`{path}:{first}–{last}`]",
    "(see {path}:{first}-{last})",
    "({path}, lines {first}-{last})",
    "(`{path}`, lines {first} to {last})",
    "(lines {first}-{last} of {path})",
    "({path}#L{first}-L{last})",
    "[{path}: L{first}-{last}]",
    "([{path}:{first}-{last}](https://example.test/a/b/blob/main/{path}#L{first}-L{last}))",
]
PAGE_FORMS = ["({path}, p. {page})", "[{path} page {page}]", "({path}#page={page})"]
STATEMENTS = [
    "The fee is 25 a day",
    "It reads `items[1]` first",
    "Version 2.5 is faster, e.g. on Linux",
    "The ratio is 3:1 (roughly)",
    "Die Gebühr beträgt 5 €",
    "It listens on localhost:8080",
]


def random_citation(rng):
    folder = rng.choice(["", "src/", "a.b/c-d/", "@scope/_x/", "größe/"])
    if rng.random() < 0.3:
        place = WrittenPlace(f"{folder}bid_2.pdf", page=rng.randint(1, 999))
        return rng.choice(PAGE_FORMS).format(**vars(place)), place
    name, first = rng.choice(["a.py", "x.test.ts", "__init__.py", "Makefile"]), rng.randint(1, 9999)
    place = WrittenPlace(folder + name, first, first + rng.randint(0, 99))
    return rng.choice(LINE_FORMS).format(**vars(place)), place


def test_each_sentence_gets_back_its_words_and_the_places_written_after_it():
    rng = random.Random(1)
    for _ in range(400):
        written, expected = [], []
        for statement in rng.choices(STATEMENTS, k=rng.randint(1, 3)):
            citations = [random_citation(rng) for _ in range(rng.randint(0, 2))]
            cited = "".join(f" {text}" for text, _ in citations)
            written.append(rng.choice([f"{statement}{cited}.", f"{statement}.{cited}"]))
            expected.append((f"{statement}.", tuple(place for _, place in citations)))
        text = rng.choice([" ", "\n\n", "\r\n\r\n", "\n- "]).join(written)
        assert [(d.text, d.cites.places) for d in parse_reply(text)] == expected, text


def random_place(rng):
    """A place in any kind of file, and how the parser should read its label."""
    path = rng.choice(["", "src/", "My Docs/", "app/[id]/", "(old) a+b/", "報告/"])
    path += rng.choice(["bid", "Bid (final), v2", "a & b", "it's", "2031.03", "re\u0301sume\u0301"])
    first, page = rng.randint(1, 999), rng.randint(1, 99)
    last = first + rng.choice([0, 7])
    name = rng.choice(["Costs", "Q1, Q2", "2.1 Scope (draft)", "Page layout"])
    ending, given, read = rng.choice(
        [
            (".py", {}, (first, last)),
            (".pdf", {"unit": Unit.PAGE, "page": page}, (None, None, page)),
            (".pdf", {"unit": Unit.PAGE, "page": page, "page_label": "iv"}, (None, None, page)),
            (".pptx", {"unit": Unit.SLIDE, "page": page}, (None, None, page)),
            (".ipynb", {"unit": Unit.CELL, "page": page}, (first, last, page)),
            (".xlsx", {"unit": Unit.SHEET, "page_label": name}, (first, last, None, name)),
            (".docx", {"unit": Unit.HEADING}, (first, last)),
            (".docx", {"unit": Unit.HEADING, "heading": name}, (None, None, None, name)),
        ]
    )
    place = Place(source="s", path=path + ending, start_line=first, end_line=last, **given)
    return place, WrittenPlace(place.path, *read)


def test_every_citation_that_codeloupe_writes_is_read_back():
    rng = random.Random(4)
    for _ in range(600):
        (place, expected), statement = random_place(rng), rng.choice(STATEMENTS)
        [draft] = parse_reply(f"{statement}. [{place.label}]", odd_paths_among([place.path]))
        assert (draft.text, draft.cites.places) == (f"{statement}.", (expected,)), place.label


def test_numbers_are_read_in_any_grouping():
    rng = random.Random(2)
    for _ in range(200):
        numbers, statement = rng.sample(range(1, 99), rng.randint(1, 4)), rng.choice(STATEMENTS)
        joined = rng.choice([", ", ",", "; ", "][", "] [", "], [", "] and ["]).join(
            map(str, numbers)
        )
        [draft] = parse_reply(f"{statement} [{joined}].")
        assert (draft.text, draft.cites.numbers) == (f"{statement}.", tuple(numbers))


def test_no_scrap_of_markup_breaks_the_parser_or_leaks_its_marks():
    rng = random.Random(3)
    scraps = [
        *"[]()`|#>*-:,.\n \\【】\ue000\ue001",
        "```",
        "---",
        "a.py",
        "b.pdf",
        "12",
        "L3",
        "p. ",
    ]
    scraps += ["lines ", "on line 4", "[1]", "| a |", "word", "\n\n", "a.py:1", "see "]
    for _ in range(3000):
        text = "".join(rng.choices(scraps, k=rng.randint(1, 25)))
        for draft in parse_reply(text):
            assert draft.form == "code" or not {"\ue000", "\ue001"} & set(draft.text), text


@pytest.mark.parametrize(
    "text", ["See https://example.test/a.py:80 now.", "It is 12:30 in `rows[2]`.", "Use a.py."]
)
def test_what_only_looks_like_a_citation_is_left_alone(text):
    assert [(d.text, bool(d.cites)) for d in parse_reply(text)] == [(text, False)]


def test_sentences_split_where_a_reader_would():
    reply = (
        "Use `a. B` here, e.g. Flask. It is 2.5 times faster [1]. Then stop!\n\n1. First. Second."
    )
    assert [(d.text, d.continues) for d in parse_reply(reply)] == [
        ("Use `a. B` here, e.g. Flask.", False),
        ("It is 2.5 times faster.", True),
        ("Then stop!", True),
        ("First.", False),
        ("Second.", True),
    ]


def test_images_and_links_are_taken_out():
    [draft] = parse_reply(
        "See [the fee](http://x.test/a) ![x](http://x.test/b.png)<img src=x>[1](u)."
    )
    assert (draft.text, draft.cites.numbers) == ("See the fee.", (1,))
