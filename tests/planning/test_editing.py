import random
import shutil
import sys

import pytest

from codeloupe.llm.tokens import count_tokens
from codeloupe.planning.editing.blocks import RefusedError, read_edits
from codeloupe.planning.editing.editor import propose_edits
from codeloupe.planning.editing.matching import as_seen
from codeloupe.planning.editing.outline import outline
from codeloupe.planning.editing.paths import file_in
from codeloupe.planning.editing.textfile import TextFile
from codeloupe.planning.file_views import Focus, fit_files
from codeloupe.planning.model import Step
from codeloupe.planning.workspace.repository import Repository
from tests.planning.support import PRICES, block, snapshot
from tests.support.files import PRIVATE_KEY, write
from tests.support.git_server import git

EXAMPLES = 600
BODY = "    return cents + cents * TAX_PERCENT // 100"
LABEL = 'def label(cents):\n    return f"{cents / 100:.2f}"'


def proposed(reply, files=None, removes=()):
    files = {"a.py": PRICES} if files is None else files
    data = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    before = {path: None if raw is None else TextFile.of(path, raw) for path, raw in data.items()}
    step = Step(id="1", title="Edit", files=list(files), removes=removes)
    return propose_edits(reply, step, before, outline)


def result(reply, text=PRICES, path="a.py"):
    return proposed(reply, {path: text}).contents[path].decode()


@pytest.mark.parametrize(
    "reply",
    [
        block("a.py", BODY, "    return 0"),
        f"Sure!\n\n```python\n{block('./a.py', BODY, '    return 0')}```\nDone.",
        block("a.py", BODY, "    return 0").replace("FILE: a.py", "**a.py**\n```python"),
        block("a.py", BODY, "    return 0").replace("FILE: a.py\n", "").replace("\n", "\r\n"),
        block("a.py", f"{BODY.strip()}  ", "return 0"),
        block("a.py", f"    {BODY}", "        return 0"),
        block("a.py", "cents + cents * TAX_PERCENT // 100", "0"),
    ],
)
def test_an_edit_is_read_as_small_models_write_it(reply):
    assert result(reply) == PRICES.replace(BODY, "    return 0")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("I would change the constant.", "holds no edit"),
        ("FILE: a.py\n<<<<<<< SEARCH\nx\n=======\ny", "not closed"),
        ("FILE: a.py\n<<<<<<< SEARCH\nx\n>>>>>>> REPLACE", "no line ======="),
        (block("a.py", "TAX_PERCENT", "TAX"), r"2 places in a.py \(lines 3, 7\)"),
        (block("a.py", "TAX_PERCENT = 2", "TAX_PERCENT = 3"), "nearest is: TAX_PERCENT = 20"),
        (block("a.py", BODY, BODY), "change nothing"),
        (block("a.py", BODY, "    # ... existing code ...\n    return 0"), "placeholder"),
        (block("a.py", BODY, "    pass  # rest of the function unchanged"), "placeholder"),
        (block("a.py", BODY, "    ..."), "placeholder"),
        (block("a.py", BODY, "[lines 7-9 not shown]"), "placeholder"),
        (block("a.py", LABEL, ""), "remove label from a.py"),
        (block("a.py", "def label(cents):", "def caption(cents):"), "remove label from a.py"),
        (block("a.py", "", LABEL), "define label a second time"),
        (block("a.py", BODY, "    return (cents"), "no longer parse"),
        (block("a.py", BODY, BODY.strip()), "no longer parse"),
        ("DELETE: a.py", "does not plan to delete"),
        *(
            (block(path, "", "x = 1"), "outside this step")
            for path in ("b.py", "../a.py", "/a.py", ".git/config")
        ),
    ],
)
def test_an_unsafe_edit_is_refused(reply, reason):
    with pytest.raises(RefusedError, match=reason):
        proposed(reply)


@pytest.mark.parametrize(
    "code",
    [
        "class Priced:\n    def price(self):\n        ...",
        "# The rest of the file's lines are prices, in cents.\nX = [...]",
        'WAIT = "Loading..."  # existing code relies on the dots',
    ],
)
def test_real_code_is_not_taken_for_a_placeholder(code):
    assert result(block("a.py", "", code)) == f"{PRICES}{code}\n"


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.ts", "function f(): number {\n  return 1;\n}\n", "  return 1;", "  return (1;"),
        ("a.go", "package a\n\nfunc F() {\n}\n", "}", ""),
        ("a.json", '{\n"a": 1\n}\n', '"a": 1', '"a": 1,'),
        ("a.toml", "a = 1\n", "a = 1", "a ="),
    ],
)
def test_other_languages_must_still_parse(path, text, old, new):
    with pytest.raises(RefusedError, match="no longer parse"):
        proposed(block(path, old, new), {path: text})


def test_a_file_that_never_parsed_can_be_edited():
    assert result(block("a.py", "print 'a'", "print 'b'"), "print 'a'\n") == "print 'b'\n"


def test_a_definition_may_go_if_that_was_planned_or_if_it_moves():
    assert b"label" not in proposed(block("a.py", LABEL, ""), removes=("label",)).contents["a.py"]
    moved = proposed(
        block("a.py", LABEL, "") + block("b.py", "", LABEL), {"a.py": PRICES, "b.py": None}
    )
    assert moved.contents["b.py"] == f"{LABEL}\n".encode()
    assert proposed("DELETE: a.py", removes=("a.py",)).contents == {"a.py": None}


def test_fences_and_rows_of_equals_signs_survive():
    old = "Changes\n=======\n\n```sh\nrun\n```"
    new = f"{old}\n\nFILE: b.md\n{block('b.md', 'x', 'y')}\nHistory\n======="
    reply = f"````markdown\n{block('a.md', old, new)}````"
    assert result(reply, f"{old}\n", "a.md") == f"{new}\n"


def test_a_search_that_fails_below_an_underline_is_not_cut_off_there():
    text = "Changes\n=======\n\nFirst.\n"
    reply = block("a.rst", "Changes\n=======\n\nFrist.", "Changes\n=======\n\nSecond.")
    with pytest.raises(RefusedError, match="has no line: Frist"):
        result(reply, text, "a.rst")
    assert result(block("a.rst", "Changes\n=======", "News\n======="), text, "a.rst") == (
        text.replace("Changes", "News")
    )


def test_any_blocks_are_read_back_as_they_were_written():
    rng = random.Random(8)
    paths = ["a.py", "docs/with space.md", "é/b.txt"]
    lines = ["", "  x = 1", "```", "```py", "FILE: c.py", "DELETE: a.py", "=======", "a.py", "\fy"]
    chatter = ["", "Here you go:\n", "```\n", "```python\n", "\n\n", "Next, the other one.\n"]
    for _ in range(300):
        wanted = [
            (rng.choice(paths), *(tuple(rng.choices(lines, k=rng.randrange(4))) for _ in "ab"))
            for _ in range(rng.randint(1, 4))
        ]
        reply = "".join(
            rng.choice(chatter)
            + "\n".join([f"FILE: {path}", "<<<<<<< SEARCH", *old, "=======", *new])
            + "\n>>>>>>> REPLACE\n"
            for path, old, new in wanted
        )
        edits = read_edits(reply.replace("\n", rng.choice(["\n", "\r\n"])), paths)
        assert edits.deletions == ()
        for found, (path, *halves) in zip(edits.blocks, wanted, strict=True):
            assert found.path == path
            assert tuple(halves) in found.readings()


def test_any_search_is_made_only_if_it_matches_one_place():
    rng = random.Random(8)
    for _ in range(300):
        lines, old = (rng.choices(["aa", "bb", "cc"], k=k) for k in (10, rng.randint(1, 3)))
        starts = [at for at in range(10) if lines[at : at + len(old)] == old]
        reply, text = block("a.txt", "\n".join(old), "new"), "\n".join(lines)
        if len(starts) == 1:
            lines[starts[0] : starts[0] + len(old)] = ["new"]
            assert result(reply, text, "a.txt") == "\n".join(lines)
        else:
            with pytest.raises(RefusedError, match="places" if starts else "Copy whole lines"):
                result(reply, text, "a.txt")


def test_the_mask_never_replaces_a_secret():
    text = 'def connect():\n    password = "hunter2-real"\n    return 1\n'
    text += f'\n\nK = """{PRIVATE_KEY}"""\n'
    seen = '    password = "[masked]"'
    assert result(block("a.py", f"{seen}\n    return 1", f"{seen}\n    return 2"), text) == (
        text.replace("return 1", "return 2")
    )
    indented = result(block("a.py", seen, f"    if True:\n    {seen}"), text)
    assert '        password = "hunter2-real"' in indented
    for old, new in ((seen, '    secret = "[masked]"'), ("    return 1", '    return "[masked]"')):
        with pytest.raises(RefusedError, match="hidden secret"):
            result(block("a.py", old, new), text)


TEST = "import a\n\n\ndef test_a():\n    value = f(1)\n    assert value == 2\n"


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("    assert value == 2", "    assert value", "changes 1 assertion"),
        ("    assert value == 2", "    # assert value == 2", "changes 1 assertion"),
        ("def test_a():", "@pytest.mark.skip\ndef test_a():", "switch a test off"),
        ("    value = f(1)", "    value = 2", "a line of a test"),
        ("def test_a():", "def helper():", "deletes test_a"),
        ("import a", "import a, b", ""),
        ("", "def test_b():\n    assert f(2) == 3", ""),
    ],
)
def test_weakening_a_test_is_flagged(old, new, warning):
    path = "tests/test_a.py"
    warnings = proposed(block(path, old, new), {path: TEST}, ("test_a",)).warnings
    assert [warning in found for found in warnings] == [True] * bool(warning)


@pytest.mark.parametrize(
    "path", ["../a", "/a", "C:/a", "a\\b", ".git/config", "a/.GIT/x", "git~1/x", "a//b", "", "sub"]
)
def test_a_path_must_be_a_file_in_the_copy(project, path):
    (project / "sub").mkdir()
    with pytest.raises(RefusedError):
        file_in(project, path)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_nothing_is_written_through_a_link(project, tmp_path):
    (project / "link").symlink_to(tmp_path)
    with pytest.raises(RefusedError, match="through a link"):
        file_in(project, "link/a.py")


def test_bytes_that_would_not_survive_are_refused():
    french = "Voilà un café très réputé, où l'on déjeune à côté de l'école.\n".encode("cp1252")
    with pytest.raises(RefusedError, match="cp1252, which has no"):
        proposed(block("a.txt", "", "→"), {"a.txt": french})
    for data in (bytes(range(256)), "Größe\n".encode("utf-32")):
        with pytest.raises(RefusedError, match="not text"):
            TextFile.of("a.bin", data)


@pytest.mark.parametrize(
    ("path", "text", "encoding", "added"),
    [
        ("a.py", "# -*- coding: latin-1 -*-\nA = 1\n", "latin-1", "B = 'é'"),
        ("a.py", "#!/bin/python\n# coding=iso-8859-2\nA = 'ł'\n", "iso-8859-2", "B = 'ż'"),
        ("a.xml", '<?xml version="1.0" encoding="ISO-8859-1"?>\n<a/>\n', "latin-1", "<!-- é -->"),
        ("a.html", '<meta charset="koi8-r">\n<p>да</p>\n', "koi8-r", "<p>нет</p>"),
        ("a.txt", "Voilà un café très réputé, où l'on déjeune.\n", "latin-1", "Noël"),
        ("a.py", "# coding: latin-1\nA = 'é'\n", "utf-8", "B = 'ü'"),
        ("a.py", "# coding: utf-16\nA = 1 \n", "utf-8", "B = 'ü'"),
        ("a.py", "PAGE = '<meta charset=latin-1>'\n", "utf-8", "B = 'ü'"),
    ],
)
def test_a_new_character_is_written_in_the_files_encoding(path, text, encoding, added):
    proposal = proposed(block(path, "", added), {path: text.encode(encoding)})
    assert proposal.contents[path] == f"{text}{added}\n".encode(encoding)
    assert len(proposal.warnings) == (encoding != "utf-8")


WORDS = {
    ("utf-8", ""): "naïve 日本語 🙂 \f \u2028",
    ("utf-8", "\ufeff"): "déjà vu",
    ("utf-16-le", "\ufeff"): "Größe 日本",
    ("utf-16-be", "\ufeff"): "Größe 日本",
    ("cp1252", ""): "voilà un café très réputé, où l'on déjeune à côté de l'école",
    ("cp1251", ""): "это обычная строка текста на русском языке для проверки",
    ("cp932", ""): "これは日本語の文章です。文字の確認に使います。",
}


def random_edit(rng, path):
    """A file, a block for it, and the bytes that must result."""
    (encoding, bom), words = rng.choice(list(WORDS.items()))
    usual, mixed = rng.choice(["\n", "\r\n", "\r"]), rng.random() < 0.4
    lines = [f"{rng.choice(['', '  ', '```', '--', '+'])}{n} {words}" for n in range(10, 22)]
    ends = [rng.choice(["\n", "\r\n"]) if mixed and n % 4 == 0 else usual for n in range(12)]
    first = rng.randrange(12)
    last = rng.randrange(first, min(first + 3, 12))
    added = [f"new {n} {words}" for n in range(rng.randrange(last == first, 3))]
    keeps_first = last > first or rng.random() < 0.5
    kept = first + keeps_first
    old = list(zip(lines, ends, strict=True))
    new = [*old[:kept], *((line, usual) for line in added), *old[last + 1 :]]
    is_open = rng.random() < 0.4
    before, after = (
        (bom + "".join(sum(rows, ())[: -1 if is_open else None])).encode(encoding)
        for rows in (old, new)
    )
    search, replacement = lines[first : last + 1], [*lines[first:kept], *added]
    return before, block(path, "\n".join(search), "\n".join(replacement)), after


def test_any_edit_keeps_all_other_bytes_and_git_applies_its_patch(tmp_path):
    rng = random.Random(8)
    names = [f"{rng.choice(['a', 'with space', 'é', '[x]'])}/{n}.txt" for n in range(120)]
    cases = {name: random_edit(rng, name) for name in names}
    copy = write(tmp_path / "copy", {name: case[0] for name, case in cases.items()})
    write(copy, {"gone.txt": "x\n"})
    for name in names[::3]:
        (copy / name).chmod(0o755)
    original = shutil.copytree(copy, tmp_path / "original")
    modes = {name: (copy / name).stat().st_mode for name in names}

    contents = {"gone.txt": None, "new/made.txt": b"made\r\n", "empty.txt": b""}
    for name, (before, reply, _) in cases.items():
        contents |= proposed(reply, {name: before}).contents
    assert [contents[name] for name in names] == [after for _, _, after in cases.values()]

    repository = Repository(copy)
    base = repository.start([*names, "gone.txt"], [])
    patch = repository.patch(base, repository.commit(contents, "Edit"), "", "")
    (tmp_path / "all.patch").write_bytes(patch.encode())
    git(original, "-c", "core.autocrlf=false", "apply", str(tmp_path / "all.patch"))
    made = {name: data for name, data in contents.items() if data is not None}
    assert {name: data for name, (data, _) in snapshot(original).items()} == made
    for folder in (original, copy):
        assert {name: (folder / name).stat().st_mode for name in names} == modes


def test_what_a_prompt_defused_is_written_back_as_it_was():
    before = 'END = "<|im_end|>" + "[INST]"\nMARK = "\ufeff"\nSHOWN = "< |pad|>"\n'
    end, mark, _ = as_seen(TextFile.of("a.py", before.encode()))
    assert result(block("a.py", end, f"{end} + 'x'"), before) == before.replace(']"', "]\" + 'x'")
    assert '    MARK = "\ufeff"' in result(block("a.py", mark, f"if END:\n    {mark}"), before)
    [warning] = proposed(block("a.py", mark, f"{mark} * 2"), {"a.py": before}).warnings
    assert "invisible character" in warning


def test_among_repeated_and_blank_lines_an_edit_lands_in_its_one_place_or_is_refused():
    rng = random.Random(9)
    texts = ["a = 1", "  a = 1", "b", "", "\t", "```", "FILE: b", "é", "x <|eot|>", "# b  "]
    made = 0
    for _ in range(EXAMPLES):
        lines, added = (rng.choices(texts, k=rng.randint(low, 6)) for low in (1, 0))
        data = "".join(line + rng.choice(["\n", "\r\n", "\r"]) for line in lines).encode()
        file = TextFile.of("a.txt", data)
        lines, seen = [line.text for line in file.lines], as_seen(file)
        first, last = sorted(rng.sample(range(len(lines) + 1), 2))
        search = seen[first:last]
        if not "".join(search).strip():
            continue
        reply = "\n".join(["<<<<<<< SEARCH", *search, "=======", *added, ">>>>>>> REPLACE"])
        try:
            after = proposed(reply, {"a.txt": data}).contents["a.txt"]
        except RefusedError:
            places = sum(seen[at : at + len(search)] == search for at in range(len(seen)))
            assert places > 1 or added in (search, lines[first:last]), (data, reply)
            continue
        written = [line.text for line in TextFile.of("a.txt", after).lines]
        assert written == [*lines[:first], *added, *lines[last:]], (data, reply)
        made += 1
    assert made > EXAMPLES / 2


def test_any_reply_is_made_or_refused():
    rng = random.Random(8)
    markers = ["<<<<<<< SEARCH", "=======", ">>>>>>> REPLACE"]
    noise = [
        *PRICES.split("\n"),
        *markers,
        "FILE: a.py",
        "FILE:",
        "DELETE: ",
        "```",
        " ",
        "\0",
        "(",
    ]
    made = 0
    for _ in range(EXAMPLES):
        lines = [x for marker in markers for x in (*rng.choices(noise, k=rng.randrange(3)), marker)]
        try:
            contents = proposed("\n".join(lines)).contents
        except RefusedError:
            continue
        names = compile(contents["a.py"], "a.py", "exec").co_names
        assert {"with_tax", "label", "TAX_PERCENT"} <= set(names)
        made += 1
    assert made > 20


def test_a_large_file_is_shown_by_its_relevant_definitions():
    functions = [f"def handler_{n}(event):\n    return event.field_{n} + {n}\n" for n in range(900)]
    file = TextFile.of("big.py", "\n\n".join(["import os\n", *functions]).encode())
    focus = Focus("Fix `handler_412`", "", frozenset({"big.py::handler_77"}), {"big.py": [2805]})
    shown = fit_files([file], focus, 900, outline)["big.py"]
    assert count_tokens(shown) <= 900
    assert all(functions[n].strip() in shown for n in (412, 77, 700, 899))
    assert shown.startswith("import os")
    assert "not shown: handler_" in shown


def test_a_file_that_spells_the_mask_does_not_take_it_from_elsewhere():
    text = 'HIDDEN = "[masked]"\nlogin = None\n'
    renamed = block("a.py", 'HIDDEN = "[masked]"', 'HIDDEN = "[masked]"  # in logs')
    assert "# in logs" in result(renamed, text)
    with pytest.raises(RefusedError, match="hidden secret"):
        result(block("a.py", "login = None", 'login = "[masked]"'), text)
