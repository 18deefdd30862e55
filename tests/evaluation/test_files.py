import csv
import io

import pytest

from codeloupe import CodeloupeError
from codeloupe.evaluation import files
from codeloupe.evaluation.model import Question
from codeloupe.settings import Settings

QUESTIONS = (
    Question(
        text="Where is the café’s menu?", expected=("a.py:1-2", "b.pdf, p. 3"), reference="12"
    ),
    Question(text="Is there a bar?", unanswerable=True),
    Question(text="Who knows?"),
)
CSV = """\
question,expected,reference
Where is the café’s menu?,"a.py:1-2; b.pdf, p. 3",12
Is there a bar?,none,
Who knows?,,
"""
SEMICOLONS = """\
sep=;
Questions;;;
;;;
 Query ;Expected places;Notes;Ground truth
Where is the café’s menu?;"a.py:1-2
b.pdf, p. 3";checked;12
;;;
Is there a bar?;None;;
Who knows?
"""
ROW_A_PLACE = CSV.replace('"a.py:1-2; b', 'a.py:1-2,\nwhere is the café’s menu?,"b')
JSON_LINES = """\
{"question": "Where is the café’s menu?", "expected": ["a.py:1-2", "b.pdf, p. 3"], "reference": 12}

{"question": "Is there a bar?", "expected": []}
{"question": "Who knows?", "expected": null}
"""
ARRAY = """[
  {"query": "Where is the café’s menu?", "ground_truth": "12",
   "relevant": [{"path": "a.py", "start_line": 1.0, "end_line": 2}, {"path": "b.pdf", "page": 3}]},
  {"query": "Is there a bar?", "relevant": []}, {"query": "Who knows?"}
]"""


def read(name, data, **settings):
    return files.read_bytes(name, data, Settings(**settings)).questions


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", CSV),
        ("a.CSV", SEMICOLONS),
        ("a.csv", ROW_A_PLACE),
        ("a.jsonl", JSON_LINES),
        ("a.jsonl.txt", JSON_LINES),
        ("a.json", ARRAY),
        ("a.csv", f"```csv\n{CSV}```\n"),
        ("a.jsonl", JSON_LINES.replace("café’s ", "cafe\\u0301’s\\u00a0")),
    ],
    ids=lambda value: value[:12],
)
def test_a_set_reads_the_same_however_it_was_saved(name, text, encoding):
    assert read(name, text.replace("\n", "\r\n").encode(encoding)) == QUESTIONS


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", b"", "no questions"),
        ("a.csv", b"question,expected\n", "no questions"),
        ("a.csv", b"ask,where\nWhy?,a.py\n", "no column is named “question”"),
        ("a.csv", b"question,expected\nHow?,a.py\n,b.py\n", "row 3 has no question"),
        ("a.csv", b"question,expected\nHow?,a.py\nWhy, then?,a.py\n", "row 3 has more cells"),
        ("a.csv", b'question,expected\n"Why?,a.py\nHow?,b.py\n', "row 2 opens a quotation"),
        ("a.csv", b"question,expected\nWhy?,a.py\nwhy?,none\n", "row 3 repeats"),
        ("a.jsonl", b'{"question": "Why?"}\n\n{"question": \n', "line 3 is not valid JSON"),
        ("a.jsonl", b'{"question": "Why?"}\n"How?"\n', "line 2 is not an object"),
        ("a.jsonl", b'{"question": ["Why?"]}', "line 1 has a list"),
        ("a.jsonl", b'{"question": "Why?", "query": "How?"}', "twice"),
        ("a.jsonl", b'{"question": "Why?", "expected": [{"page": 1}]}', "no “path”"),
        ("a.jsonl", b'{"question": "Why?", "expected": [{"page": NaN}]}', "a whole number"),
        ("a.jsonl", b"[" * 100_000, "not valid JSON"),
        ("a.xlsx", b"PK\3\4" + bytes(range(256)), "Save it as CSV"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_is_refused_with_its_row(name, data, message):
    with pytest.raises(CodeloupeError, match=f"{name}.*{message}"):
        read(name, data)


@pytest.mark.parametrize(
    "header",
    [
        "Question,Expected file,Expected answer",
        "User query,Expected File(s),Correct response",
        "Questions,expected_source,Gold answer (optional)",
        "Input,Relevant documents,Expected output",
        "Prompt,File path,Answers",
        "query,groundTruthFiles,ground_truths",
    ],
)
def test_headings_are_read_as_people_write_them(header):
    data = CSV.replace("question,expected,reference", header).encode()
    golden = files.read_bytes("a.csv", data, Settings())
    assert (golden.questions, golden.notices) == (QUESTIONS, ())


def test_columns_of_places_are_joined_and_unread_ones_are_named():
    data = b"Question,File,Expected file 1,Expected file 2,Owner,Empty,\nWhy?,x,a.py,b.py,Me,,7\n"
    golden = files.read_bytes("a.csv", data, Settings())
    assert golden.questions[0].expected == ("a.py", "b.py")
    assert "a.csv: “File”, “Owner”, column 7." in golden.notices[0]


def test_a_file_over_the_limit_is_refused():
    with pytest.raises(CodeloupeError, match="CODELOUPE_MAX_TEXT_MB"):
        read("a.csv", CSV.encode(), max_text_mb=0.0001)


def test_exports_read_back_the_same_and_no_cell_is_a_formula():
    awkward = ("=1+1", "@app.route does what?", "--help; or -h?", "'=quoted", 'a "b",\nc')
    questions = (
        *QUESTIONS,
        *(Question(text=text, reference=text, ignore=("*.md",), origin="+x") for text in awkward),
    )
    exported = files.as_csv(questions)
    assert read("a.csv", exported) == read("a.jsonl", files.as_json_lines(questions)) == questions
    cells = [cell for row in csv.reader(io.StringIO(exported.decode("utf-8-sig"))) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
