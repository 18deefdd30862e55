import pytest

from codeloupe.graph.model import EntryKind, qualified_name
from tests.graph.support import link, link_files


def entries(path: str, code: str) -> set[tuple[str, str]]:
    found = link_files({path: code}).entry_points
    return {(e.label, qualified_name(e.symbol)) for e in found if e.kind is not EntryKind.EXPORT}


@pytest.mark.parametrize(
    ("path", "code", "labels"),
    [
        ("a.py", "@bp.route('/a', methods=['GET', 'POST'])\ndef h(): ...", ["GET /a", "POST /a"]),
        ("a.py", "@app.route('/a')\n@login_required\ndef h(): ...", ["GET /a"]),
        ("a.py", "class h(View): ...\nurls = [path('a/', h.as_view(), name='a')]", ["ANY /a/"]),
        ("a.py", "def h(): ...\napp.add_url_rule('/a', view_func=h)", ["ANY /a"]),
        ("a.py", "def h(): ...\nsub.add_parser('ship').set_defaults(func=h)", ["ship"]),
        ("a.js", "function h() {}\napp.delete('/a', auth, guarded(h));", ["DELETE /a"]),
        ("a.js", "function h() {}\ncli.command('ship <id>').action(h);", ["ship"]),
        ("a.go", 'package a\nfunc h() {}\nfunc r() { g.PUT("/a", h) }', ["PUT /a"]),
        ("a.go", 'package a\nfunc h() {}\nvar c = &cobra.Command{Use: "ship", Run: h}', ["ship"]),
        ("a.rs", '#[get("/a")]\nasync fn h() {}', ["GET /a"]),
        ("a.rs", 'fn h() {}\nfn r() { Router::new().route("/a", post(h)); }', ["POST /a"]),
        ("a.cs", 'app.MapGet("/a", h);\nvoid h() {}', ["GET /a"]),
    ],
)
def test_handlers_are_found(path: str, code: str, labels: list[str]) -> None:
    assert {label for label, symbol in entries(path, code) if symbol == "h"} == set(labels)


def test_a_verb_and_a_path_may_be_separate_annotations() -> None:
    code = '@Path("/a") class A { @GET @Path("{id}") void one() {} @POST void add() {} }'
    assert entries("A.java", code) == {("GET /a/{id}", "A.one"), ("POST /a", "A.add")}


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", "@patch('os.getcwd')\ndef h(): ..."),
        ("a.py", "def h(): ...\noptions.get('key', h)"),
        ("a.js", "function h() {}\naxios.get('/a', h);"),
    ],
)
def test_lookalikes_are_no_routes(path: str, code: str) -> None:
    assert entries(path, code) == set()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("setup.cfg", "[options.entry_points]\nconsole_scripts =\n  ship = tool:run\n"),
        ("setup.py", "setup(entry_points={\n'console_scripts': [\n'ship = tool:run']})"),
        ("pyproject.toml", "\n[tool.poetry.scripts]\nship = 'tool:run'"),
    ],
)
def test_a_console_script_is_cited_in_its_manifest(name: str, text: str) -> None:
    found = link_files({name: text, "tool.py": "def run(): ..."}).entry_points
    assert found == ((EntryKind.SCRIPT, "tool.py::run", "ship", name, 3),)


def test_a_workspace_package_is_found_by_the_source_of_its_built_file() -> None:
    links = link("""
        === packages/core/package.json
        {"name": "@depot/core", "exports": {".": {"import": "./dist/index.js"}}}
        === packages/core/src/index.ts
        export function ship() {}
        function hidden() {}
        === apps/web/page.ts
        import { ship } from '@depot/core';
        ship();
    """)
    assert [call.callee for call in links.calls] == ["packages/core/src/index.ts::ship"]
    assert [entry.label for entry in links.entry_points] == ["ship"]
