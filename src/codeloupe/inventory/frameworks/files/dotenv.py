"""The variables that .env files and their examples set."""

import io
import re
from collections.abc import Iterator

from dotenv.parser import parse_stream

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework
from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.frameworks.files.common import sets_variable
from codeloupe.inventory.model import Kind

_NAMES = r"\.(?:flask)?env(?:[._-].*)?|.+\.env|env[._-](?:example|sample|template|dist)"
_EXAMPLE = re.compile(r"(?:example|sample|template|dist|defaults|flaskenv)[^/]*$")
_CODE = re.compile(r"\.(?:[cm]?[jt]s|py|rb|php|json|ya?ml)$")


def read(project: Project) -> Iterator[Finding]:
    files = Files(project.texts)
    for path in (path for path in files.named(_NAMES) if not _CODE.search(path)):
        for entry in parse_stream(io.StringIO(files.text(path))):
            written = entry.original.string
            line = entry.original.line + written[: -len(written.lstrip())].count("\n")
            if entry.key and entry.value is not None:
                # A real file is indexed only on request, and any of its values may be a secret.
                value = entry.value if _EXAMPLE.search(path) else None
                yield from sets_variable(path, line, entry.key, value)


FRAMEWORK = Framework(".env", [Kind.VARIABLE], read)
