"""Requests from PHP: those of Laravel's `Http` and of its feature tests."""

import re
from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import VERBS, Finding, Framework, HttpCall
from codeloupe.inventory.model import ANY_METHOD, Kind

_METHODS = {verb + ending: verb for verb in VERBS for ending in ("", "Json")}
_GIVEN_A_METHOD = ("json", "call", "send")
_SENDS_PATH = re.compile(r"""(?:get|post|put|patch|delete|json|call)\w*\([^()]*["'][^"'()]*/""")


def read(project: Project) -> Iterator[Finding]:
    for file in project.files("php"):
        names = file.called & {*_METHODS, *_GIVEN_A_METHOD}
        is_sender = "Http::" in file.text or (file.is_test and _SENDS_PATH.search(file.text))
        for call in file.calls(*names) if is_sender else ():
            first, base = call, call.absent
            while first.receiver.is_call:
                first = first.receiver
                base = first.argument(0) if first.name == "baseUrl" else base
            url = call.argument(0 if call.name in _METHODS else 1)
            is_test = file.is_test and first.receiver.text in ("$this", "")
            if url and (first.receiver.text == "Http" or (is_test and "/" in url.template())):
                method = _METHODS.get(call.name) or call.argument(0).string() or ANY_METHOD
                yield HttpCall(at=call, method=method, url=url, base=base)


FRAMEWORK = Framework("Laravel", [Kind.REQUEST], read)
