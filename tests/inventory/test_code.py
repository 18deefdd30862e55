"""Code reads the same in every language."""

import pytest

from tests.inventory.support import project_of

CONSTANTS = {
    "python": """
        === app/conf.py
        class Settings:
            API: str = "/api"
        def load():
            return Settings()
        settings = load()
        === app/main.py
        def start(id):
            from app.conf import settings as s
            use(f"{s.API}/users/" + str(id))
        """,
    "typescript": """
        === conf.ts
        export default { paths: { api: '/api' } };
        === index.ts
        export { default as conf } from './conf';
        === main.ts
        import { conf } from './index';
        const { api } = conf.paths;
        const start = (id: string) => use(`${api}/users/${id}`);
        """,
    "javascript": """
        === conf.js
        module.exports = { API: '/api' };
        === main.js
        const conf = require('./conf');
        function start(id) { use(conf.API + '/users/' + id); }
        """,
    "java": """
        === a/Paths.java
        package a;
        public class Paths { public static final String API = "/api"; }
        === b/Main.java
        package b;
        import a.Paths;
        class Main {
            static final String USERS = Paths.API + "/users/";
            void start(String id) { use(USERS + id); }
        }
        """,
    "csharp": """
        === Paths.cs
        namespace App;
        public static class Paths { public const string Api = "/api"; }
        === Main.cs
        namespace App;
        class Main { void start(string id) { use($"{Paths.Api}/users/{id}"); } }
        """,
    "go": """
        === go.mod
        module example.com/app
        === conf/conf.go
        package conf
        const API = "/api"
        === main.go
        package main
        import ("fmt"; "example.com/app/conf")
        func start(id string) { base := conf.API; use(fmt.Sprintf("%s/users/%s", base, id)) }
        """,
    "ruby": """
        === main.rb
        API = "/api"
        def start(id)
          use("#{API}/users/#{id}")
        end
        """,
}


@pytest.mark.parametrize("language", CONSTANTS)
def test_a_text_is_evaluated_across_files(language):
    [call] = [c for file in project_of(CONSTANTS[language]).files() for c in file.calls("use")]
    assert call.argument(0).template() == "/api/users/{id}"
    assert call.argument(0).string() is None
    assert call.symbol.endswith("start")


DECORATED = {
    "a.py": "class A(Base):\n  size: int = 1\n  @x.Get('/p')\n  def run(self, n: int): pass",
    "a.ts": "class A extends Base {\n size: int = 1;\n @Get('/p')\n run(n: int) {} }",
    "A.java": 'class A extends Base {\n int size = 1;\n @Get("/p")\n void run(int n) {} }',
    "A.cs": 'class A : Base {\n int size = 1;\n [Get("/p")]\n void run(int n) {} }',
}


@pytest.mark.parametrize("path", DECORATED)
def test_classes_and_decorators(path):
    file = project_of(f"=== {path}\n{DECORATED[path]}").file(path)
    [owner], [decorator] = file.classes, file.decorators("Get")
    assert [base.name for base in owner.bases] == ["Base"]
    assert [(f.name, f.declared_type.text, f.value.text) for f in owner.fields] == [
        ("size", "int", "1")
    ]
    assert owner.methods == [decorator.decorated]
    assert decorator.decorated.symbol == f"{path}::A.run"
    assert decorator.decorated.decorator("Get").argument(0).string() == "/p"
    assert decorator.decorated.parameters[-1].declared_type.text == "int"


def test_names_that_depend_on_each_other_end():
    project = project_of(
        "=== a.py\nfrom b import B\nA = B + 'x'\nuse(A)\n=== b.py\nfrom a import A\nB = A"
    )
    [call] = project.file("a.py").calls("use")
    assert call.argument(0).string() is None
