from codeloupe.interfaces.ui.plan.blocks import blocks
from codeloupe.interfaces.ui.plan.diff import diff_rows

DIFF = """\
--- a/q.sql
+++ b/q.sql
@@ -7,2 +7,2 @@
--- a comment
+SELECT 1;
 END;
--- a/gone.py
+++ /dev/null
@@ -1 +0,0 @@
-x = 1
"""


def test_a_diff_has_the_numbers_of_each_side_and_dashes_in_a_line_start_no_file():
    assert list(diff_rows(DIFF)) == [
        ("file", "q.sql", None),
        ("hunk", "", None),
        ("removed", "--- a comment", 7),
        ("added", "+SELECT 1;", 7),
        ("same", " END;", 8),
        ("file", "gone.py (deleted)", None),
        ("hunk", "", None),
        ("removed", "-x = 1", 1),
    ]


def test_a_document_is_cut_into_blocks_and_escapes_stay_only_in_code():
    document = "## Aim\r\nOne\r\ntwo \\_ `\\_`\r\n- item\r\n```py\r\n# no heading\r\n```\r\n| a |"
    assert list(blocks(document)) == [
        ("heading", "Aim"),
        ("paragraph", "One\ntwo _ `\\_`"),
        ("item", "item"),
        ("code", "# no heading"),
        ("code", "| a |"),
    ]
