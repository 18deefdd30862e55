"""Input past each limit, in a process whose memory and processor time the system caps."""

import io
import json
import os
import struct
import subprocess
import sys
import warnings
import zipfile
import zlib

import pymupdf
import pytest

from tests.support.files import write, zipped

CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (40,) * 2)
from codeloupe import CodeloupeError, Workbench

with Workbench() as bench:
    said = {skipped.path[:12]: skipped.reason for skipped in bench.ingest(sys.argv[1]).skipped}
    for query in json.load(sys.stdin):
        try:
            said[query[:12]] = bench.search(query)[0].path
        except CodeloupeError as error:
            said[query[:12]] = str(error)
print(json.dumps(said))
"""


def claiming(size, method=zipfile.ZIP_DEFLATED):
    """An archive whose one member says that it has another size than it has."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        archive.writestr("a.txt", "0" * 100_000)
    data = bytearray(buffer.getvalue())
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, size)
    return bytes(data)


def namesakes(count):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, warnings.catch_warnings(action="ignore"):
        for _ in range(count):
            archive.writestr("a.txt", "words")
    return buffer.getvalue()


def swelling_pdf():
    document = pymupdf.open()
    document.new_page().insert_text((72, 72), "a")
    (stream,) = document[0].get_contents()
    text = b"BT /helv 9 Tf 72 72 Td (" + b"a" * 80 + b") Tj ET\n"
    document.update_stream(stream, zlib.compress(text * 500_000, 1), compress=False)
    document.xref_set_key(stream, "Filter", "/FlateDecode")
    return document.tobytes()


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_each_refusal_names_its_limit_and_the_rest_is_indexed(tmp_path):
    files = {
        "huge.txt": "",
        "huge.pdf": "",
        "bomb.zip": claiming(4_000_000_000),
        "bomb.docx": claiming(4_000_000_000),
        "liar.zip": claiming(10),
        "bzip.zip": claiming(10, zipfile.ZIP_BZIP2),
        "twins.zip": namesakes(3000),
        "deep.zip": zipped({"a/" * 30_000 + "a.txt": "words"}),
        "deep.js": "x = " + "(\n" * 100_000 + "1" + ")\n" * 100_000,
        "Deep.java": "class A {\n" * 20_000 + "}\n" * 20_000,
        "deep.ipynb": "[" * 100_000 + "]" * 100_000,
        "swells.pdf": swelling_pdf(),
        "runs.txt": "a" * 5000 + "!",
        "fine.py": "def needle(): ...",
    }
    folder = write(tmp_path / "hostile", files)
    for name in ("huge.txt", "huge.pdf"):
        os.truncate(folder / name, 20_000_000_000)  # sparse, so it takes no room
    queries = ["/(a|aa)+$/ path:runs", "/a{999999999}/", "long " * 30_000, "needle"]
    settings = {"EMBEDDINGS": "false", "SEARCH_SECONDS": "0.2", "WORKER_MB": "400"}
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, folder],
        input=json.dumps(queries),
        env=os.environ | {f"CODELOUPE_{name}": value for name, value in settings.items()},
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stderr
    said = json.loads(done.stdout)
    expected = {
        "huge.txt": "10 MB (CODELOUPE_MAX_TEXT_MB)",
        "huge.pdf": "200 MB (CODELOUPE_MAX_DOCUMENT_MB)",
        "bomb.zip": "1000 MB (CODELOUPE_MAX_UNZIPPED_MB)",
        "bomb.docx": "CODELOUPE_MAX_UNZIPPED_MB",
        "liar.zip/a.t": "damaged",
        "bzip.zip/a.t": "unpack the archive",
        "deep.zip/a/a": "more than 100 folders deep",
        "deep.js": "more than 10,000 levels deep",
        "Deep.java": "more than 10,000 levels deep",
        "deep.ipynb": "read as plain text",
        "swells.pdf": "400 MB of memory (CODELOUPE_WORKER_MB)",
        "/(a|aa)+$/ p": "CODELOUPE_SEARCH_SECONDS",
        "/a{999999999": "repeat",
        "long long lo": "CODELOUPE_MAX_QUESTION_CHARACTERS",
        "needle": "fine.py",
    }
    assert said.keys() == expected.keys()
    assert {name: text for name, text in said.items() if expected[name] not in text} == {}
