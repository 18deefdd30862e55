"""Impact follows requests, guards, tables and settings."""

import pytest

from codeloupe import Workbench
from codeloupe.interfaces import schemas
from tests.graph.support import files_in
from tests.support.files import write

SERVER = files_in("""
    === config.py
    import os
    from pydantic_settings import BaseSettings

    class Settings(BaseSettings):
        LOGIN_MINUTES: int = 45
        SHOP_NAME: str = "Shop"

    settings = Settings()
    REGION = os.getenv("SHOP_REGION")
    === models.py
    from sqlmodel import Field, SQLModel

    class Order(SQLModel, table=True):
        __tablename__ = "orders"
        id: int = Field(primary_key=True)
        total: int
    === api.py
    from fastapi import APIRouter, Depends, FastAPI
    from sqlmodel import Session, select
    from config import REGION, settings
    from models import Order

    def signed_in():
        return settings.LOGIN_MINUTES

    app = FastAPI()
    router = APIRouter(prefix="/orders", dependencies=[Depends(signed_in)])

    @router.get("/")
    def list_orders(db: Session):
        return db.exec(select(Order)).all()

    @router.get("/{id}")
    def total_of(id: int, db: Session):
        return db.get(Order, id).total, REGION

    app.include_router(router, prefix="/api")
    === tests/test_api.py
    from fastapi.testclient import TestClient
    from api import app

    def test_list():
        client = TestClient(app)
        client.get("/api/orders/")
        client.get("/api/orders/")
""")
CLIENT = files_in("""
    === report.py
    import requests

    def fetch_total(id):
        return requests.get(f"http://shop:8000/api/orders/{id}")

    def report():
        fetch_total(1)
""")
NODE = files_in("""
    === app.js
    const app = require("express")()
    function listCarts() {}
    app.get("/carts", (req, res) => res.json(listCarts()))
    app.get("/health", (req, res) => res.end())
    === page.js
    export const load = () => fetch("/carts")
    export const ping = () => fetch("/health")
    === tills.ts
    import { Controller, Get, UseGuards } from "@nestjs/common"
    class Staff { canActivate() { return true } }
    @Controller("tills")
    class Tills {
      @UseGuards(Staff)
      @Get()
      open() {}
    }
    === Till.java
    class Till { Till() {} }
""")


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    root = tmp_path_factory.mktemp("wiring")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CODELOUPE_EMBEDDINGS", "false")
        bench = Workbench(root / "home")
    with bench:
        for name, files in ("server", SERVER), ("client", CLIENT), ("node", NODE):
            write(root / name, files)
            bench.ingest(root / name)
        yield bench


def reached(impact):
    return {(found.id.partition("::")[2], found.depth, found.call.how) for found in impact.callers}


def test_a_guard_has_its_routes_and_their_tests(bench):
    impact = bench.impact("signed_in", "server")
    assert reached(impact) >= {
        ("list_orders", 1, "guard"),
        ("total_of", 1, "guard"),
        ("test_list", 2, "request"),
    }
    assert [test.id for test in impact.tests] == ["tests/test_api.py::test_list"]
    assert {e.label for e in impact.entry_points} == {"GET /api/orders/", "GET /api/orders/{id}"}


def test_wiring_is_no_call(bench):
    assert not [call for call in bench.calls("server") if call.callee == "api.py::signed_in"]


def test_every_line_of_a_caller_is_shown(bench):
    view = bench.graph.view("server")
    [test] = view.callers("api.py::list_orders")
    assert [line.start_line for line in view.lines_of(test.call)] == [6, 7]


def test_an_endpoint_has_callers_in_other_sources(bench):
    impact = bench.impact("GET /api/orders/{id}", "server")
    assert [(source, found.id, found.depth) for source, found in impact.remote] == [
        ("client", "report.py::fetch_total", 1),
        ("client", "report.py::report", 2),
    ]
    assert schemas.Impact.model_validate(impact, from_attributes=True).remote[0].source == "client"
    assert bench.impact("total_of", "server", depth=1).further == 1
    assert not bench.impact("list_orders", "server").remote
    answer = bench.ask("What breaks if total_of changes?", ["server"])
    assert ("client", "report.py") in {(cited.source, cited.path) for cited in answer.citations}


def test_a_table_has_its_readers(bench):
    found = reached(bench.impact("table orders", "server", depth=1))
    assert found >= {("list_orders", 1, "reads"), ("total_of", 1, "reads")}


def test_a_column_has_the_code_that_names_it_and_admits_the_rest(bench):
    impact = bench.impact("orders.total", "server")
    assert reached(impact) == {("total_of", 1, "names the value")}
    assert impact.is_lower_bound
    assert "1 further user" in impact.notices[0]


def test_a_setting_has_its_own_readers_only(bench):
    assert ("signed_in", 1, "reads") in reached(bench.impact("LOGIN_MINUTES", "server"))
    assert not bench.impact("Settings.SHOP_NAME", "server").callers


def test_a_variable_is_followed_through_the_constant_that_holds_it(bench):
    assert ("total_of", 2, "names the value") in reached(bench.impact("SHOP_REGION", "server"))


def test_a_diff_of_a_setting_names_that_setting(bench):
    diff = (
        "--- a/config.py\n+++ b/config.py\n@@ -5 +5 @@\n"
        "-    LOGIN_MINUTES: int = 45\n+    LOGIN_MINUTES: int = 5\n"
    )
    impact = bench.diff_impact(diff, "server")
    assert impact.symbols == ("config.py::Settings.LOGIN_MINUTES",)
    assert "api.py::list_orders" in {found.id for found in impact.callers}


def test_an_anonymous_handler_goes_by_its_endpoint(bench):
    impact = bench.impact("listCarts", "node")
    assert reached(impact) == {("GET /carts", 1, "same file"), ("load", 2, "request")}


def test_the_method_of_a_guard_class_has_its_routes(bench):
    assert reached(bench.impact("Staff.canActivate", "node")) == {("Tills.open", 1, "guard")}


def test_a_class_is_not_confused_with_its_constructor(bench):
    assert bench.impact("Till", "node").symbols == ("Till.java::Till",)
