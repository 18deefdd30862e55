"""The role of each file of a solicitation."""

from collections.abc import Sequence

from codeloupe.requirements.extraction.documents import Document
from codeloupe.requirements.rfp.facts import is_amendment
from codeloupe.requirements.rfp.model import FileRole, Package, PackageFile


def read_package(documents: Sequence[Document]) -> Package:
    files = (
        PackageFile(
            path=document.path,
            title=document.title,
            role=FileRole.AMENDMENT if is_amendment(document) else FileRole.REQUEST,
        )
        for document in documents
    )
    return Package(tuple(sorted(files, key=lambda file: file.role.amends)))
