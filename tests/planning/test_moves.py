"""A name stays with its project, and a plan with its folder."""

import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from codeloupe import CodeloupeError
from tests.planning.support import FILE, PRICES, SHOP, planned, snapshot, tax
from tests.requirements.tracing.support import CODE
from tests.storage.make_home import HOMES, LOANS
from tests.support.files import write
from tests.support.git_server import commit, git

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links")


@pytest.fixture
def plan_id(shop, model):
    plan = planned(shop, model)
    model.queue(tax(21))
    return shop.implement(plan.id).plan_id


@pytest.fixture
def twin(tmp_path):
    """Another folder of the same name with the same files, so that a patch would fit it."""
    return write(tmp_path / "elsewhere" / "project", SHOP)


def test_another_folder_file_or_repository_is_refused(shop, plan_id, project, twin):
    commit(twin, SHOP)
    for location in (twin, twin / FILE, twin.as_uri(), project / "src"):
        with pytest.raises(CodeloupeError, match=r"already holds.*another name.*moved.*replace"):
            shop.ingest(location, "shop")
    with pytest.raises(CodeloupeError, match="not both"):
        shop.ingest(twin, "shop", moved=True, replace=True)
    with pytest.raises(CodeloupeError, match="needs the name"):
        shop.ingest(twin, replace=True)

    shop.plans.apply(plan_id)
    assert [(folder / FILE).read_text() == PRICES for folder in (project, twin)] == [False, True]


def test_a_name_moves_freely_until_it_has_a_plan_or_a_review(shop, project, twin, tmp_path):
    assert shop.ingest(twin, "shop").notices == (f"shop now holds {twin}, in place of {project}.",)
    shop.ingest(write(tmp_path / "spec", {"spec.md": "R-1: The shop must add tax."}), "spec")
    matrix = shop.reviews.matrix("spec", "shop")

    def review_meanwhile(progress):
        if progress.stage == "listing files":
            shop.reviews.set_finding(matrix, "R-1", "met")

    with pytest.raises(CodeloupeError, match="already holds"):
        shop.ingest(project, "shop", progress=review_meanwhile)
    with pytest.raises(CodeloupeError, match="already holds"):
        shop.ingest(project, "spec")
    assert [source.origin for source in shop.sources()] == [str(twin), str(tmp_path / "spec")]


def test_plans_follow_a_project_that_has_moved(shop, plan_id, project):
    renamed = project.rename(project.with_name("renamed"))
    report = shop.ingest(renamed, "shop", moved=True)
    assert report.indexed == ()
    assert report.notices == (f"shop now holds {renamed}, in place of {project}.",)

    shop.plans.apply(plan_id)
    assert "TAX_PERCENT = 21" in (renamed / FILE).read_text()


def test_replacing_erases_the_old_source_only_once_the_new_is_built(shop, plan_id, home, tmp_path):
    (other := tmp_path / "other").mkdir()
    for failing in (other, (tmp_path / "missing").as_uri()):
        with pytest.raises(CodeloupeError):
            shop.ingest(failing, "shop", replace=True)
    assert shop.plans.get(plan_id).plan.status == "done"
    assert shop.search("with_tax")

    shop.ingest(write(other, {"zoo.py": "def feed(): ...\n"}), "shop", replace=True)
    assert (shop.plans.all(), [symbol.name for symbol in shop.symbols("shop")]) == ([], ["feed"])
    files = (file for file in home.rglob("*") if file.is_file())
    assert [file for file in files if b"with_tax" in file.read_bytes()] == []


@posix
def test_other_spellings_and_branches_keep_the_name_and_its_plans(shop, plan_id, project, tmp_path):
    (tmp_path / "link").symlink_to(project)
    for spelling in (tmp_path / "link", f"{project}/src/../", f'"{project}"'):
        assert shop.ingest(spelling, "shop", replace=True).notices == ()
    commit(project, SHOP)
    git(project, "branch", "dev")
    assert "#dev" in shop.ingest(f"{project}#dev", "shop").notices[0]
    assert shop.ingest(f"{project.as_uri()}/#dev").source == "shop"
    assert shop.ingest(project.as_uri()).source == "project"  # with no name, side by side

    shop.ingest(project, "shop")
    assert shop.plans.apply(plan_id).status == "applied"


@posix
def test_a_link_in_the_folder_s_place_is_not_followed(shop, plan_id, project, twin):
    shutil.rmtree(project)
    project.symlink_to(twin)
    before = snapshot(twin)
    with pytest.raises(CodeloupeError, match="already holds"):
        shop.ingest(project, "shop")
    with pytest.raises(CodeloupeError, match="now leads to"):
        shop.plans.apply(plan_id)
    assert snapshot(twin) == before


@pytest.mark.parametrize("was_ingested_again", [False, True])
def test_a_plan_of_format_1_is_confirmed_if_its_name_may_have_moved(
    home, open_bench, tmp_path, was_ingested_again
):
    folder = write(tmp_path / "source", CODE)
    shutil.unpack_archive(HOMES / "format-1.zip", home)
    with closing(sqlite3.connect(home / "catalog.sqlite")) as catalog, catalog:
        catalog.execute(
            "UPDATE sources SET kind = 'folder', origin = ?, "
            "indexed_at = coalesce(?, indexed_at) WHERE name = 'code'",
            (str(folder), "2999-01-01T00:00:00+00:00" if was_ingested_again else None),
        )
    bench = open_bench(embeddings=False)
    bench.ingest(folder, "code")
    plans = bench.plans
    plan = plans.get(plans.all()[-1].id).plan
    if was_ingested_again:
        with pytest.raises(CodeloupeError, match="Confirm that it is for"):
            plans.apply(plan.id)
        assert (folder / LOANS).read_text() == CODE[LOANS]
        plans.confirm_folder(plan.id)

    plans.apply(plan.id)
    assert "LOAN_DAYS = 28" in (folder / LOANS).read_text()
