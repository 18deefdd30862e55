"""An inventory's filters, exports and picture."""

import csv

from codeloupe.inventory import rows
from codeloupe.inventory.diagram import MAX_TABLES, table_diagram
from codeloupe.inventory.model import Context, Gap, Inventory, Kind, Relation, Setting, Table

PLACE = {"source": "app", "path": "a.py", "start_line": 1, "end_line": 1}
INVENTORY = Inventory(
    (
        Setting(**PLACE, name="MODE", default="=SUM(A1)|<b>"),
        Setting(**PLACE, name="TOKEN", is_secret=True, context=Context.TEST),
    ),
    (Gap(kind=Kind.VARIABLE, reason="A name is computed.", path="b.py", line=2),),
)


def test_a_filter_takes_words_and_contexts_and_keeps_the_gaps():
    assert [item.name for item in rows.filtered(INVENTORY, "sum A.PY")] == ["MODE"]
    in_tests = rows.filtered(INVENTORY, "", [Context.TEST])
    assert ([item.name for item in in_tests], in_tests.is_whole) == (["TOKEN"], False)


def test_exports_keep_text_as_text_and_name_the_gaps():
    mode, token, gap = csv.DictReader(rows.as_csv(INVENTORY).decode("utf-8-sig").splitlines())
    assert (mode["Default"], token["Default"]) == ("'=SUM(A1)|<b>", "(secret)")
    assert gap["Not whole"] == "A name is computed. (b.py:2)"
    markdown = rows.as_markdown(INVENTORY).decode()
    assert r"| MODE | =SUM(A1)\|\<b\> |" in markdown
    assert "- A name is computed. (b.py:2)" in markdown


def test_the_picture_draws_the_related_tables_first():
    lone = [Table(**PLACE, name=f"lone{number}") for number in range(MAX_TABLES)]
    pets = Table(**PLACE, name='pets"]', relations=(Relation(table="owners", column="owner_id"),))
    diagram = table_diagram([*lone, pets, Table(**PLACE, name="owners")])
    for line in 't0["pets＂]"]', 't0 -->|"owner_id"| t1', "2 more tables not drawn":
        assert line in diagram
