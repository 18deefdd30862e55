from codeloupe.inventory.model import Kind
from tests.inventory.support import inventory_of, named


def test_prefixes_and_guards_are_joined_across_files():
    inventory = inventory_of("""
        === app/main.py
        from fastapi import Depends, FastAPI
        from app import users
        PREFIX = "/api"
        def log(): ...
        app = FastAPI()
        app.include_router(users.router, prefix=PREFIX, dependencies=[Depends(log)])
        === app/users.py
        from fastapi import APIRouter, Depends
        router = APIRouter(prefix="/users")
        def admin(): ...
        @router.get("/{id:int}", dependencies=[Depends(admin)])
        def show(id): ...
        """)
    endpoint = named(inventory, "endpoint")["GET /api/users/{id}"]
    assert endpoint.handler == "app/users.py::show"
    assert [g.symbol for g in endpoint.guards] == ["app/main.py::log", "app/users.py::admin"]
    assert inventory.is_whole


def test_annotated_dependencies_run_after_their_own_and_after_middleware():
    inventory = inventory_of("""
        === main.py
        from typing import Annotated
        from fastapi import Depends, FastAPI
        app = FastAPI()
        app.add_middleware(First)
        @app.middleware("http")
        async def second(request, call_next): ...
        class Paging: ...
        def session(): ...
        def user(db=Depends(session)): ...
        User = Annotated[dict, Depends(user)]
        @app.api_route("/me", methods=["GET", "PUT"])
        def me(who: User, db=Depends(session), paging: Paging = Depends()): ...
        """)
    endpoints = named(inventory, "endpoint")
    assert set(endpoints) == {"GET /me", "PUT /me"}
    guards = [guard.name for guard in endpoints["PUT /me"].guards]
    assert guards == ["second", "First", "session", "user", "Paging"]


def test_a_prefix_from_settings_a_router_subclass_and_a_loop():
    inventory = inventory_of("""
        === main.py
        from fastapi import APIRouter, Depends, FastAPI
        from pydantic_settings import BaseSettings
        class Settings(BaseSettings):
            prefix: str = "/v2"
        def load() -> Settings:
            return choose()()
        def admin(): ...
        class AdminRouter(APIRouter):
            def __init__(self, prefix=""):
                super().__init__(prefix=prefix, dependencies=[Depends(admin)])
        jobs = AdminRouter(prefix="/jobs")
        notes = APIRouter()
        @jobs.get("")
        def all_jobs(): ...
        def note(id): ...
        notes.add_api_route("/notes/{id}", note, methods=["DELETE"])
        def create():
            app = FastAPI()
            settings = load()
            for router in (jobs, notes):
                app.include_router(router, prefix=settings.prefix)
        """)
    endpoints = named(inventory, "endpoint")
    assert set(endpoints) == {"GET /v2/jobs", "DELETE /v2/notes/{id}"}
    assert [guard.name for guard in endpoints["GET /v2/jobs"].guards] == ["admin"]
    assert inventory.is_whole


def test_what_is_not_resolved_is_a_gap():
    inventory = inventory_of("""
        === main.py
        from fastapi import APIRouter, FastAPI
        app = FastAPI()
        lost = APIRouter()
        @lost.get("/a")
        def a(): ...
        @lost.get(path_from_database())
        def b(): ...
        """)
    assert set(named(inventory, "endpoint")) == {"GET /a"}
    assert sorted(gap.line for gap in inventory.of_kind(Kind.ENDPOINT).gaps) == [3, 6]


def test_starlette_lists():
    inventory = inventory_of("""
        === main.py
        from starlette.routing import Mount, Route
        def home(request): ...
        class Item(HTTPEndpoint):
            def put(self, request): ...
        routes = [Route("/", home), Mount("/api", routes=[Route("/items/{id:int}", Item)])]
        """)
    handlers = {name: each.handler for name, each in named(inventory, "endpoint").items()}
    assert handlers == {"GET /": "main.py::home", "PUT /api/items/{id}": "main.py::Item.put"}


def test_requests_reach_their_endpoints_or_are_outside():
    inventory = inventory_of("""
        === app.py
        import httpx, requests
        from fastapi import FastAPI
        app = FastAPI()
        @app.get("/users/me")
        def me():
            with httpx.Client(base_url="https://key:secret@api.example.com/v1") as client:
                client.post("/charges")
            return requests.get(unknown()).headers.get("/not/a/request")
        @app.get("/users/{id}")
        def user(id): ...
        === tests/test_app.py
        def test_users(client, user):
            client.get("/users/me?full=1")
            client.get(f"/users/{user.id}")
            client.get("/users/7")
        """)
    requests = [(r.name, r.context, r.host) for r in inventory.of_kind(Kind.REQUEST)]
    assert requests == [
        ("GET /users/me", "test", ""),
        ("GET /users/{id}", "test", ""),
        ("GET /users/{id}", "test", ""),
        ("POST /v1/charges", "outside", "api.example.com"),
    ]
    assert [gap.kind for gap in inventory.gaps] == ["request"]
