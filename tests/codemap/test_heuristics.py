"""What a maintainer would expect to see first, on sources shaped like real frameworks."""

import pytest

from codeloupe import Workbench
from tests.codemap.support import component, steps
from tests.support.files import write

SERVER = (
    """from site_kit.urls import resolve


class Server:
    def load(self, layers):
        innermost = self._answer
        inner = layers.guard(innermost)
        for layer in layers:
            inner = layer(inner)
        self._chain = inner

    def __call__(self, environ, start_response):
        return self.respond(environ)

    def respond(self, environ):
        log_in_detail(environ)
        try:
            reply = self.dispatch(environ)
        except KeyError:
            reply = None
        return reply

    def dispatch(self, environ):
        return self._chain(environ)

    def _answer(self, environ):
        return resolve(environ)


def log_in_detail(value):
"""
    + "    value += 1\n" * 60
)
BODY = "    value += 1\n" * 30
RECORDS = "from site_kit.urls import resolve\n\n\nclass Records:\n" + "".join(
    f"    def {name}(self, value):\n        return self._{name}(value)\n\n"
    f"    def _{name}(self, value):\n{BODY.replace('    ', '        ')}\n"
    for name in ("narrow", "narrow_slowly", "vacuum")
)
ADD_ONS = ("maps", "shop", "feeds", "forum", "polls", "wiki")
FRAMEWORK = {
    "pyproject.toml": '[project]\nname = "site_kit"\n',
    "README.md": "The `site_kit` toolkit builds sites.\n\nAn example of a site:\n",
    "site_kit/server.py": SERVER,
    "site_kit/urls.py": f"def resolve(value):\n{BODY}",
    "site_kit/records.py": RECORDS,
    "site_kit/application.py": "class Site:\n    name = ''\n",
    **{
        f"site_kit/{name}.py": f"from site_kit.portable.{name} import Base\n\n\n"
        f"class {name.title()}(Base):\n    pass\n{steps(name)}"
        for name in ("pages", "menus")
    },
    **{f"site_kit/portable/{name}.py": f"class Base:\n{BODY}" for name in ("pages", "menus")},
    **{f"site_kit/extra/{name}/work.py": steps(name, 8) for name in ADD_ONS},
    **{f"docs/topic{n}.md": "Import `site_kit.extra.shop` to sell things.\n" for n in range(5)},
    "docs/menus.md": "# Menus\n\nEach {ref}`menu <menus>` is listed below.\n\n"
    "A menu is a {ref}`list <lists>` of links.\n",
    **{f"testing/test_{n}.py": "def test_it(records):\n    records.narrow(1)\n" for n in range(12)},
    "testing/shared.py": steps("fixture"),
}
CLIENT = {
    "lib/client.js": "import { findDriver } from './drivers/all.js';\n\n"
    "export function request(options) {\n  const driver = findDriver(options);\n"
    "  return driver(options);\n}\n",
    "lib/drivers/all.js": "import socketDriver from './socket.js';\n"
    "const known = { socket: socketDriver };\n\n"
    "export function findDriver(options) {\n  return known[options.name];\n}\n",
    "lib/drivers/socket.js": "export default function send(options) {\n"
    + "  options.tries += 1;\n" * 20
    + "}\n",
    "src/pool.rs": "pub struct Pool { kind: Kind }\n\nimpl Pool {\n    pub fn spawn(&self) {\n"
    "        match &self.kind {\n            Kind::Threads(inner) => inner.spawn(),\n        }\n"
    "    }\n}\n",
    "src/threads.rs": "pub(crate) struct Threads {}\n\nimpl Threads {\n"
    "    pub(crate) fn spawn(&self) {\n" + "        let a = 1;\n" * 20 + "    }\n}\n",
}


@pytest.fixture(scope="module")
def overviews(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judged")
    write(folder / "home", {".env": "CODELOUPE_EMBEDDINGS=false\n"})
    with Workbench(folder / "home") as bench:
        for name, files in (("framework", FRAMEWORK), ("client", CLIENT)):
            bench.ingest(write(folder / name, files))
        return bench.overview("framework"), bench.overview("client")


def chains(overview):
    return {
        w.name: ["?" * s.possible + s.name for s in w.steps[1:]] for w in overview.key_workflows
    }


def test_a_request_goes_past_a_large_side_branch_and_through_a_stored_callback(overviews):
    leading = overviews[0].key_workflows[0]
    assert chains(overviews[0])[leading.name] == [
        "Server.respond", "Server.dispatch", "?Server._answer", "resolve",
    ]  # fmt: skip
    assert leading.steps[3].evidence.text.strip() == "return self._chain(environ)"


def test_a_looked_up_function_and_a_namesake_are_possible_steps(overviews):
    assert chains(overviews[1]) == {"request": ["?send"], "Pool.spawn": ["?Threads.spawn"]}


def test_what_tests_call_on_untyped_values_is_a_workflow_and_the_unused_is_not(overviews):
    assert [name for name in chains(overviews[0]) if "Records" in name] == ["Records.narrow"]


def test_a_file_goes_with_the_namesake_that_it_extends(overviews):
    menus = component(overviews[0], "Menus")
    assert menus.files == ["site_kit/menus.py", "site_kit/portable/menus.py"]
    assert menus.objective == "A menu is a `list` of links."


def test_a_short_application_class_keeps_its_own_card(overviews):
    assert component(overviews[0], "Application").files == ["site_kit/application.py"]


def test_an_add_on_that_the_manual_keeps_naming_stands_alone(overviews):
    assert component(overviews[0], "Shop").files == ["site_kit/extra/shop/work.py"]
    assert len(component(overviews[0], "Extra").files) == len(ADD_ONS) - 1


def test_an_example_is_no_headline_and_a_folder_of_tests_is_no_component(overviews):
    assert overviews[0].headline == "The `site_kit` toolkit builds sites."
    assert ("testing/shared.py", "tests") in [
        (f.path, f.reason) for f in overviews[0].deprioritised
    ]
