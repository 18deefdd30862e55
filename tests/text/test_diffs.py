import pytest

from codeloupe.errors import CodeloupeError
from codeloupe.text.diffs import FileChange, LineRange, parse_diff

EDIT = """\
diff --git a/app.py b/app.py
index 1111111..2222222 100644
--- a/app.py
+++ b/app.py
@@ -1,5 +1,6 @@
 one
--- looks like a header
+++ so does this
+added

 four
 five
@@ -20,2 +21 @@ def tail():
 twenty
-last
\\ No newline at end of file
@@ -30,0 +31 @@
+inserted
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_changed_lines_are_numbered_on_both_sides(line_end: str) -> None:
    assert parse_diff(EDIT.replace("\n", line_end)) == [
        FileChange(
            old_path="app.py",
            new_path="app.py",
            old_lines=(LineRange(2, 2), LineRange(21, 21)),
            new_lines=(LineRange(2, 3), LineRange(31, 31)),
            old_gaps=(30,),
            new_gaps=(21,),
        )
    ]


def test_files_may_be_added_removed_renamed_or_oddly_named() -> None:
    diff = (
        'diff --git "a/caf\\303\\251.py" "b/caf\\303\\251.py"\nnew file mode 100644\n'
        '--- /dev/null\n+++ "b/caf\\303\\251.py"\n@@ -0,0 +1 @@\n+x\n'
        "diff --git a/old name.py b/old name.py\ndeleted file mode 100644\n"
        "diff --git a/a.py b/b.py\nsimilarity index 100%\nrename from a.py\nrename to b.py\n"
        "diff --git a/logo.png b/logo.png\nBinary files a/logo.png and b/logo.png differ\n"
    )
    assert [(change.old_path, change.new_path) for change in parse_diff(diff)] == [
        (None, "café.py"),
        ("old name.py", None),
        ("a.py", "b.py"),
        ("logo.png", "logo.png"),
    ]


def test_a_plain_unified_diff_needs_no_git_headers() -> None:
    diff = "".join(f"--- {name}\t2024-01-01\n+++ {name}\n@@ -1 +1 @@\n-a\n+b\n" for name in "xy")
    assert [(c.new_path, c.new_lines) for c in parse_diff(diff)] == [(n, ((1, 1),)) for n in "xy"]


@pytest.mark.parametrize("text", ["", "just words", "--- a heading ---\ntext", "@@ -1 +1 @@\n-a"])
def test_other_text_changes_nothing(text: str) -> None:
    assert parse_diff(text) == []


def test_hunks_keep_their_lines_for_display() -> None:
    (change,) = parse_diff(EDIT)
    assert change.hunks[1] == (("same", " twenty", 21), ("removed", "-last", 21))


def test_a_diff_may_have_lost_its_last_blank_lines() -> None:
    (change,) = parse_diff("--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@\n-a\n+b\n \n \n".strip())
    assert change.new_lines == (LineRange(1, 1),)


def test_a_damaged_diff_is_refused_with_the_cause() -> None:
    with pytest.raises(CodeloupeError, match="cut short or damaged"):
        parse_diff("--- a/x\n+++ b/x\n@@ -1,3 +1,9 @@\n-a\n+b\n")


@pytest.mark.parametrize(("old", "new"), [("a/", "b/"), ("i/", "w/"), ("", "")])
def test_a_path_with_spaces_is_read_under_any_of_gits_prefixes(old: str, new: str) -> None:
    (change,) = parse_diff(
        f"diff --git {old}my file.py {new}my file.py\nindex 111..222 100644\n"
        f"--- {old}my file.py\t\n+++ {new}my file.py\t\n@@ -1 +1 @@\n-a\n+b\n"
    )
    assert (change.old_path, change.new_path) == ("my file.py", "my file.py")


@pytest.mark.parametrize("folder", ["a", "c"])
def test_a_folder_of_one_letter_is_no_prefix(folder: str) -> None:
    path = f"{folder}/x.py"
    header, hunk = f"diff --git {path} {path}\n", "@@ -0,0 +1 @@\n+b\n"
    changed = f"{header}--- {path}\n+++ {path}\n{hunk}"
    added = f"{header}new file mode 100644\n--- /dev/null\n+++ {path}\n{hunk}"
    assert [parse_diff(diff)[0].new_path for diff in (changed, added)] == [path, path]
