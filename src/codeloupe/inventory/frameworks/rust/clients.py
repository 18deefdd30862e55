"""Requests from Rust: those of reqwest, and the test requests of Axum and Actix Web."""

from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import chain
from codeloupe.inventory.findings import VERBS, Finding, Framework, HttpCall
from codeloupe.inventory.frameworks.rust.crates import context_in_file
from codeloupe.inventory.model import Kind


def read(project: Project) -> Iterator[Finding]:
    for file in project.files("rust", "reqwest", ".send()", "Request::"):
        for call in file.calls(*VERBS, "builder"):
            steps = {step.name: step for step in chain(call)}
            method = call.name if call.name in VERBS else "get"
            if call.receiver.name in ("Request", "TestRequest"):
                stated = steps.get("method", file.absent).argument(0)
                method = stated.string() or stated.name or method
                url = steps.get("uri", call).argument(0)
            elif call.name in VERBS and ("send" in steps or call.receiver.name == "reqwest"):
                url = call.argument(0)
            else:
                continue
            if url:
                yield HttpCall(at=call, method=method, url=url, context=context_in_file(call))


FRAMEWORK = Framework("Rust", [Kind.REQUEST], read)
