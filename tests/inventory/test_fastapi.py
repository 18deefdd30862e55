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
