import pytest

from codeloupe.storage.manifest import Skipped
from tests.support.files import pdf, write, zipped


def locked_zip():
    data = bytearray(zipped({"a.txt": "Some words, enough to fill a header of twelve bytes."}))
    data[data.index(b"PK\3\4") + 6] |= 1
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize("password", [None, "not this one"])
def test_locked_files_need_a_password(bench, project, password):
    write(project, {"bid.pdf": pdf("A price", password="sesame"), "all.zip": locked_zip()})
    skipped = bench.ingest(project, password=password).skipped
    assert [item.path for item in skipped if item.needs_password] == ["all.zip/a.txt", "bid.pdf"]


@pytest.mark.parametrize(
    "quoted", ["Reset the password", "This PDF needs a password. Add it again with its password."]
)
def test_a_reason_that_quotes_a_document_asks_for_none(quoted):
    assert not Skipped("spec.docx", f'struck text was left out: "{quoted}"').needs_password
