import os
import shutil
import zipfile

import pytest

from tests.support.files import write

FEES = 'def late_fee(days):\n    """Charge for each overdue day."""\n    return 25 * days\n'
QUESTION = "How is the late fee charged?"
NOTICE = (
    "fees.py changed on disk after shop was indexed, so this may be out of date. "
    "Update shop and try again."
)


@pytest.fixture
def shop(bench, project):
    bench.ingest(write(project, {"fees.py": FEES, "other.py": "COLOUR = 'red'\n"}), "shop")
    return project


def test_an_answer_and_a_verdict_name_a_cited_file_that_changed_until_it_is_updated(bench, shop):
    write(shop, {"other.py": "COLOUR = 'blue'\n"})
    os.utime(shop / "fees.py", (1, 1))
    assert bench.ask(QUESTION).notices == ()

    write(shop, {"fees.py": FEES.replace("25", "30")})
    assert bench.ask(QUESTION).notices == (NOTICE,)
    assert bench.verify("`late_fee` charges 25 a day (fees.py:1-3).").notices == (NOTICE,)
    assert bench.verify("`waive` returns 0 (fees.py:40).").notices == (NOTICE,)

    bench.ingest(shop, "shop")
    assert bench.ask(QUESTION).notices == ()


@pytest.mark.parametrize("remove", [shutil.rmtree, lambda shop: (shop / "fees.py").unlink()])
def test_a_deleted_file_or_folder_counts_as_changed(bench, shop, remove):
    remove(shop)
    assert bench.ask(QUESTION).notices == (NOTICE,)


def test_a_file_in_an_archive_is_compared_by_itself(bench, tmp_path):
    def pack(fees, other):
        with zipfile.ZipFile(tmp_path / "shop.zip", "w") as archive:
            archive.writestr("app/fees.py", fees)
            archive.writestr("app/other.py", other)

    pack(FEES, "a = 1")
    bench.ingest(tmp_path / "shop.zip", "shop")
    pack(FEES, "a = 2")
    assert bench.ask(QUESTION).notices == ()
    pack(FEES + "# more\n", "a = 2")
    assert bench.ask(QUESTION).notices == (f"shop.zip/app/{NOTICE}",)
