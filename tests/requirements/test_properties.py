import random
import re

from codeloupe.evidence import Excerpt
from codeloupe.reading.structure.parser import read_passage
from codeloupe.requirements.extraction.drafts import to_requirements
from codeloupe.requirements.extraction.extractor import extract
from tests.requirements.documents import DEAL, extracted
from tests.requirements.test_extraction import BINDING, NOT_BINDING
from tests.requirements.test_informal import BRIEF, EMAIL
from tests.requirements.test_use_cases import FORMS

PIECES = [*BINDING, *NOT_BINDING, "The Supplier must:", "| ID | Text |", "|---|---|", "| R-1 |"]
PIECES += ["\n", "\n\n", "\n- ", "\n1. ", "\n(a) ", "\n# ", "\n## Requirements\n", "\nFR-2: "]
PIECES += ["**", "|", ":", ",", "```", "\n> ", "\n---\n", "é中", "shall", "[X-9]", "\t", "()"]
PIECES += [
    "\n\nUC-3: ",
    "\nActors: ",
    "\n\nMain flow:\n",
    "\n| Use case | Pay |\n",
    "We need",
    "\xa0",
]


def jumble(rng, pieces):
    return " ".join(rng.choices(pieces, k=40))


def planted(rng, number):
    """A document of duties among other sentences, wrapped at random, and its duties."""
    duties, blocks = [], [DEAL, "## Terms"]
    for _ in range(rng.randint(1, 8)):
        sentences = rng.sample(NOT_BINDING, rng.randint(0, 2))
        for sentence in rng.sample([s for s in BINDING if not s.startswith("As a")], 2):
            sentences.append(f"{sentence[:-1]} in lot {number}x{len(duties)}.")
            duties.append((sentences[-1], BINDING[sentence]))
        blocks.append(re.sub(" ", lambda _: rng.choice("    \n"), " ".join(sentences)))
    return "\n\n".join(blocks).replace("\n", rng.choice(["\n", "\r\n"])), duties


def test_planted_duties_are_found_in_order_whatever_the_wrapping(bench, project):
    rng = random.Random(7)
    documents = {f"{number:02}.md": planted(rng, number) for number in range(12)}
    files = {path: text.encode() for path, (text, _) in documents.items()}
    found = extracted(bench, project, files)
    for path, (_, duties) in documents.items():
        assert [(r.statement, r.level) for r in found if r.path == path] == duties


def test_any_jumble_gives_unique_ids_and_words_that_stand_at_their_place(bench, project):
    rng = random.Random(11)
    names = (f"{number}.{rng.choice(['md', 'txt', 'csv'])}" for number in range(40))
    found = extracted(bench, project, {name: jumble(rng, PIECES).encode() for name in names})
    assert len({r.id for r in found}) == len(found) > 80
    for place in (place for requirement in found for place in requirement.places):
        lines = bench.read("project", place.path, place.start_line, place.end_line, place.page).text
        assert all(line in lines for line in place.text.split("\n")), place


def test_no_text_makes_it_raise_or_quote_words_that_are_not_there():
    rng = random.Random(13)
    for _ in range(300):
        noise = [chr(rng.choice([rng.randrange(256), rng.randrange(0x3000)])) for _ in range(9)]
        text = jumble(rng, rng.sample(PIECES, 12) + noise + [" | ", "\n", "\n\n"])
        path = rng.choice(["spec.md", "spec.docx", "notes.txt"])
        lines = text.split("\n")
        passage = Excerpt(source="s", path=path, start_line=1, end_line=len(lines), text=text)
        for found in to_requirements(extract(read_passage(passage))):
            there = "\n".join(lines[found.start_line - 1 : found.end_line])
            assert all(words in there for words in found.text.split("\n")), text


def test_line_ends_wrapping_and_no_break_spaces_change_nothing(bench, project):
    rng = random.Random(17)
    ways = {
        "plain": lambda line: f"{line}\n",
        "crlf": lambda line: f"{line}\r\n",
        "cr": lambda line: f"{line} \r",
        "nbsp": lambda line: re.sub(r"(?<!#) |^$", "\xa0", line) + "\n",
        "wrapped": lambda line: (
            re.sub(r"(?<=[a-z]) (?=[a-z])", lambda _: rng.choice([" ", "\n  "]), line) + "\n"
            if line.endswith(".")
            else f"{line}\n"
        ),
    }
    documents = {"brief.md": BRIEF, "mail.txt": EMAIL, "cases.md": FORMS["bold.md"]()}
    files = {
        f"{way}/{name}": "".join(map(save, text.split("\n"))).encode()
        for way, save in ways.items()
        for name, text in documents.items()
    }
    found = extracted(bench, project, files)
    plain, *others = (
        [(r.own_id, r.statement, r.level) for r in found if r.path.startswith(f"{way}/")]
        for way in ways
    )
    assert len(plain) == 12
    assert others == [plain] * len(others)
