import pytest

from codeloupe.ingestion.git_remote import parse_remote
from codeloupe.ingestion.repositories import same_origin, same_project
from codeloupe.storage.catalog import SourceKind, SourceRecord

URL = "https://code.example/team/shop"


def record(address):
    return SourceRecord("shop", SourceKind.GIT, parse_remote(address).display)


@pytest.mark.parametrize(
    ("address", "is_same_project", "is_same_origin"),
    [
        (f"{URL}.git/", True, True),
        ("HTTPS://ann:secret@Code.Example:443/Team/Shop", True, True),
        ("git@code.example:team/shop.git", True, True),
        ("ssh://git@code.example:22/team/shop", True, True),
        (f"{URL}#dev", True, False),
        (f"{URL}/tree/release/2", True, False),
        (f"{URL}-fork", False, False),
        ("https://code.example/other/shop", False, False),
        ("https://code.example:8443/team/shop", False, False),
        ("git@mirror.example:team/shop.git", False, False),
    ],
)
def test_addresses_are_compared_by_repository_and_branch(address, is_same_project, is_same_origin):
    assert same_project(record(URL), record(address)) == is_same_project
    assert same_origin(record(URL), record(address)) == is_same_origin
