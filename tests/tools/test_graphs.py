import json
from difflib import unified_diff

import pytest

from codeloupe import CodeloupeError
from tests.support.files import write
from tests.support.git_server import commit, git

FEES = """def rate():
    return 25


def late_fee(days):
    fee = rate() * days
    return fee


class Channel:
    def send(self): ...


class Email(Channel):
    def send(self): ...
"""
FILES = {
    "shop/__init__.py": "",
    "shop/fees.py": FEES,
    "shop/bills.py": "from shop.fees import Channel, late_fee\n\n\n"
    "def bill(channel: Channel):\n    late_fee(3)\n    channel.send()\n",
    "tests/test_bills.py": "from shop.bills import bill\n\n\ndef test_bill():\n    bill(None)\n",
}


@pytest.fixture
def shop(bench, project):
    commit(project, FILES)
    bench.ingest(project, wait=False)  # a call that needs the graph waits for it
    return bench


def test_possible_calls_come_only_on_request(shop):
    sure = {(call.caller, call.callee, call.line, call.how) for call in shop.calls("project")}
    assert ("shop/bills.py::bill", "shop/fees.py::late_fee", 5, "import") in sure
    [extra] = set(shop.calls("project", possible=True)) - set(shop.calls("project"))
    assert (extra.callee, extra.how) == ("shop/fees.py::Email.send", "override")


@pytest.mark.parametrize(
    "name", ["rate", "shop/fees.py::rate", "fees.py::rate", "shop.fees.rate", "`rate()`"]
)
def test_impact_by_any_name_of_a_symbol(shop, name):
    impact = shop.impact(name)
    assert [(caller.id.split("::")[1], caller.depth) for caller in impact.callers] == [
        ("late_fee", 1),
        ("bill", 2),
        ("test_bill", 3),
    ]
    assert ([test.id for test in impact.tests], impact.incomplete) == (
        ["tests/test_bills.py::test_bill"],
        (),
    )


def test_impact_includes_calls_through_a_base_class(shop):
    [caller] = shop.impact("Email.send", "project", depth=1).callers
    assert (caller.id, caller.possible) == ("shop/bills.py::bill", True)


def test_bad_names_and_depths_are_explained(shop):
    with pytest.raises(CodeloupeError, match=r"Channel\.send in project, .*Email\.send"):
        shop.impact("send")
    with pytest.raises(CodeloupeError, match="Nothing named 'nope'"):
        shop.diagram("nope")
    with pytest.raises(CodeloupeError, match="Nothing named"):
        shop.impact("\udcff")  # as a terminal in another encoding passes it
    with pytest.raises(CodeloupeError, match="at least 1"):
        shop.impact("rate", depth=0)


def test_a_diagram_keeps_to_its_depth(shop):
    near, far = (shop.diagram("rate", depth=depth) for depth in (1, 2))
    assert near.startswith("flowchart LR")
    assert ('"late_fee"' in near, '"bill"' in near, '"bill"' in far) == (True, False, True)


@pytest.mark.parametrize("indexed_after", [False, True])
@pytest.mark.parametrize(
    "edit",
    [
        ("    fee = rate() * days\n", "    fee = rate()\n"),
        ("    return fee\n", "    fee += 1\n    return fee\n"),
        ("    fee = rate() * days\n", ""),
    ],
    ids=["replaced", "inserted", "removed"],
)
def test_a_diff_is_mapped_whichever_side_is_indexed(shop, project, edit, indexed_after):
    write(project, {"shop/fees.py": "\n" * 9 + FEES.replace(*edit)})
    diff = git(project, "diff")
    if indexed_after:
        shop.ingest(project)
    impact = shop.diff_impact(diff.replace("\n", "\r\n"), "project")

    assert "shop/fees.py::late_fee" in impact.symbols
    assert not any("Channel" in symbol or "Email" in symbol for symbol in impact.symbols)
    assert [test.id for test in impact.tests] == ["tests/test_bills.py::test_bill"]


def test_a_diff_of_other_code_is_marked_incomplete(shop):
    diff = "--- a/shop/fees.py\n+++ b/shop/fees.py\n@@ -1 +1 @@\n-one\n+two\n"
    assert shop.diff_impact(diff, "project").incomplete == ("shop/fees.py",)
    with pytest.raises(CodeloupeError, match="not a unified diff"):
        shop.diff_impact("hello", "project")


def test_a_file_that_crashes_the_parser_makes_impact_incomplete(shop, project):
    nested = "".join(f"{' ' * depth}if x:\n" for depth in range(600)) + " " * 600 + "rate('a')\n"
    shop.ingest(write(project, {"deep.py": nested}))
    assert shop.impact("rate").incomplete == ("deep.py",)


def test_a_missing_or_damaged_graph_is_built_by_whoever_needs_it(shop, open_bench, home):
    calls = shop.calls("project")
    shop.close()
    next(home.glob("sources/*/graphs/*/graph.zip")).write_bytes(b"damaged")

    assert open_bench().calls("project") == calls
    assert len(list(home.glob("sources/*/graphs/*/"))) == 1


def test_calls_do_not_need_the_inventory_and_a_damaged_one_is_taken_again(shop, open_bench, home):
    inventory = shop.inventory("project")
    shop.close()
    stored = next(home.glob("sources/*/graphs/*/inventory.zip"))
    stored.write_bytes(b"damaged")

    bench = open_bench()
    assert bench.calls("project")
    assert stored.read_bytes() == b"damaged"
    assert bench.inventory("project") == inventory
    assert stored.read_bytes() != b"damaged"


def test_the_tree_joins_lone_folders(bench, project):
    bench.ingest(
        write(
            project,
            {"src/a/b/x.py": "x = 1", "src/a/b/c/y.py": "y = 1", "z.py": "z = 1", "n.md": "n"},
        )
    )
    graph = bench.graph.view("project")
    assert [(b.name, b.symbols) for b in graph.folder()] == [
        ("src/a/b/", 2),
        ("z.py", 1),
    ]
    assert [b.path for b in graph.folder("src/a/b/")] == [
        "src/a/b/c/",
        "src/a/b/x.py",
    ]


def test_a_constant_is_used_wherever_code_spells_it_but_not_in_an_import(bench, project):
    files = {
        "limits.py": "MOST_TRIES = 3\n",
        "jobs.py": "from limits import (\n    MOST_TRIES,\n)\n\n\n"
        "def wrapped(send):\n    return send(\n        MOST_TRIES,\n    )\n\n\n"
        "def idle():\n    # MOST_TRIES has no part here\n    return 0\n",
        "buffer.c": "#define MOST_BYTES 64\n#define LAST_BYTE (MOST_BYTES - 1)\n\n"
        "void fill(int *size) {\n    *size = MOST_BYTES;\n}\n\n"
        "void clear(void) {\n    /*\n     * MOST_BYTES has no part here\n     */\n}\n",
    }
    bench.ingest(write(project, files))
    assert [caller.id for caller in bench.impact("MOST_TRIES").callers] == ["jobs.py::wrapped"]
    users = {caller.id for caller in bench.impact("MOST_BYTES").callers}
    assert users == {"buffer.c::LAST_BYTE", "buffer.c::fill"}


def test_a_notebook_that_names_a_symbol_makes_its_impact_incomplete(shop, project):
    cells = ["from shop.fees import late_fee", "def report():\n    return late_fee(2)"]
    notebook = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    shop.ingest(write(project, {"study.ipynb": json.dumps(notebook)}))
    assert shop.impact("late_fee").incomplete == ("study.ipynb",)
    assert not shop.impact("rate").is_lower_bound
    assert "study.ipynb is a notebook" in shop.ask("What does report call?").notices[0]


def test_a_diff_of_a_first_line_with_a_byte_order_mark_is_mapped(shop, project):
    commit(project, {"shop/fees.py": f"\ufeff{FEES}"})
    shop.ingest(project)
    write(project, {"shop/fees.py": f"\ufeff{FEES}".replace("def rate()", "def rate(x=0)")})
    assert shop.diff_impact(git(project, "diff"), "project").symbols == ("shop/fees.py::rate",)


def test_impact_says_when_it_stops_at_its_depth(shop):
    near, whole = shop.impact("rate", depth=1), shop.impact("rate", depth=3)
    assert (near.further, near.is_lower_bound) == (2, True)
    assert (whole.further, whole.is_lower_bound) == (0, False)


def diff_of(old, new):
    names = ("a/shop/fees.py", "b/shop/fees.py")
    return "".join(unified_diff(old.splitlines(True), new.splitlines(True), *names))


@pytest.mark.parametrize("shift", ["", "# Only another branch has this.\n" * 5])
@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("    return fee", "    audit()\n    return fee", "late_fee"),
        ("    return fee\n", "    return fee\n    audit()\n", "late_fee"),
        ("def late_fee", "@cache\ndef late_fee", "late_fee"),
        ("    return 25\n", "    return 25\nLIMIT = 3\n", "<module>"),
        ("* days", "* weeks", "late_fee"),
    ],
)
def test_a_diff_is_placed_by_its_content(shop, shift, old, new, changed):
    diff = diff_of(shift + FEES, shift + FEES.replace(old, new))
    for pasted in diff, diff.replace("\n", " \n"):
        assert shop.diff_impact(pasted, "project").symbols == (f"shop/fees.py::{changed}",)


def test_a_diff_whose_context_is_nowhere_names_nothing(shop):
    other = "def a():\n    one()\n    two()\n"
    impact = shop.diff_impact(diff_of(other, other.replace("one()", "one()\n    x()")), "project")
    assert (impact.symbols, impact.incomplete) == ((), ("shop/fees.py",))
