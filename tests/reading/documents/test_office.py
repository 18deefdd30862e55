from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.excel.reader import read_workbook
from codeloupe.reading.documents.powerpoint import read_slides
from codeloupe.reading.documents.word.reader import read_word
from codeloupe.reading.model import ReadOptions

COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")


def zipped(size: int) -> bytes:
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as package:
        package.writestr("filler.xml", bytes(size))
    return file.getvalue()


@pytest.mark.parametrize("reader", [read_word, read_slides, read_workbook])
@pytest.mark.parametrize(
    ("data", "reason"),
    [
        pytest.param(b"", "empty", id="empty"),
        pytest.param(zipped(10)[:40], "damaged", id="truncated"),
        pytest.param(zipped(10), "despite its name", id="other archive"),
        pytest.param(COMPOUND_FILE, "old .* format", id="old format"),
        pytest.param(
            COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "password", id="encrypted"
        ),
        pytest.param(
            zipped(2_000_000),
            "2 MB, over the limit of 1 MB.*CODELOUPE_MAX_UNZIPPED_MB",
            id="too large",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(reader, data, reason):
    with pytest.raises(UnreadableError, match=reason):
        reader(data, ReadOptions(max_unzipped_bytes=1_000_000))
