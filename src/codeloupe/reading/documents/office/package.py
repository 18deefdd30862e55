"""Opening the ZIP package of a Word, PowerPoint or Excel file, or saying why that fails."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.common.limits import check_unzipped_size
from codeloupe.reading.model import ReadOptions

_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_RELATIONS = "_rels/.rels"
_STRICT_NAME = re.compile(rb"""(?<=["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_TRANSITIONAL_NAME = rb"http://schemas.openxmlformats.org/\1/2006/"


@contextmanager
def office_package(
    data: bytes, options: ReadOptions, program: str, extension: str
) -> Iterator[BytesIO]:
    """The checked file. Any failure to parse it inside the block is reported as damage."""
    if not data:
        raise UnreadableError("The file is empty. Download or save it again.")
    if data.startswith(_COMPOUND_FILE):
        raise UnreadableError(
            f"This file is encrypted with a password. Open it in {program} and save a copy "
            "without the password."
            if _ENCRYPTED_STREAM in data
            else f"This file is in the old {program} format. Save it as {extension}."
        )
    try:
        with zipfile.ZipFile(BytesIO(data)) as package:
            # The declared sizes can be trusted: zipfile reads no further than they say.
            check_unzipped_size(sum(member.file_size for member in package.infolist()), options)
            is_strict = _RELATIONS in package.NameToInfo and _STRICT_NAME.search(
                package.read(_RELATIONS)
            )
            file = _as_transitional(package) if is_strict else BytesIO(data)
        yield file
    except (UnreadableError, MemoryError):
        raise
    except Exception as error:  # The Office libraries have no error type for a bad file.
        raise UnreadableError(
            f"This file is damaged, or is not a {extension} file despite its name. "
            f"Open it in {program} and save it again as {extension}."
        ) from error


def embedded_files_problem(count: int, program: str) -> tuple[str, ...]:
    problem = f"embedded files were not read ({count}). Save them from {program} and add them."
    return (problem,) if count else ()


def no_text(statement: str, problems: Sequence[str], advice: str) -> UnreadableError:
    """The refusal of a file with nothing to index, with whatever was left out as the cause."""
    cause = f": {' '.join(problems)}" if problems else "."
    return UnreadableError(f"{statement}{cause} {advice}".strip())


def _as_transitional(package: zipfile.ZipFile) -> BytesIO:
    """Strict Open XML is the usual format under other namespaces, which no library knows."""
    with zipfile.ZipFile(file := BytesIO(), "w") as copy:
        for name in package.namelist():
            content = package.read(name)
            if name.endswith((".xml", ".rels")):
                content = _STRICT_NAME.sub(_TRANSITIONAL_NAME, content)
            copy.writestr(name, content)
    return file
