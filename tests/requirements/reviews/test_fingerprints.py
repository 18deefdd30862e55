"""Small projects, each with edits that are marked in its files as old text and new text."""

import re

import pytest

from codeloupe import Workbench
from codeloupe.requirements.reviews.fingerprints.fingerprint import Fingerprints
from codeloupe.requirements.reviews.fingerprints.model import differences
from tests.support.files import write

EDIT = re.compile(r"‹(.*?)¦(.*?)›", re.DOTALL)

# The symbol that was reviewed is `check`, or else the first file. A case is the name that must be
# reported as changed, or None, and then its files.
CASES = {
    "python constant": ("LIMIT", {"a.py": "LIMIT = ‹5¦500›\ndef check(n):\n    return n > LIMIT"}),
    "python constant from another": (
        "BASE",
        {
            "a.py": "from .b import LIMIT as MOST\ndef check(n):\n    return n > MOST",
            "b.py": "from .c import *\nLIMIT = BASE * 2",
            "c.py": "BASE = ‹5¦6›",
        },
    ),
    "python module attribute": (
        "limit",
        {
            "a.py": "from . import b\ndef check(n):\n    return n > b.limit",
            "b.py": "limit = ‹5¦6›",
        },
    ),
    "python framework settings": (
        "LOCK_AFTER",
        {
            "a.py": "from django.conf import settings\ndef check(n):\n"
            "    return n > settings.LOCK_AFTER",
            "site/settings.py": "LOCK_AFTER = ‹5¦6›",
        },
    ),
    "python inherited attribute": (
        "Base.limit",
        {
            "a.py": "from .b import Base\nclass A(Base):\n    def check(self, n):\n"
            "        return n > self.limit",
            "b.py": "class Base:\n    limit = ‹5¦6›\n    other = ‹1¦2›",
        },
    ),
    "python attribute set by the constructor": (
        "A.limit",
        {
            "a.py": "class A:\n    def __init__(self):\n        self.limit = ‹5¦6›\n"
            "        self.other = ‹1¦2›\n    def check(self, n):\n        return n > self.limit"
        },
    ),
    "python settings object": (
        "Options.limit",
        {
            "a.py": "from .b import options\ndef check(n):\n    return n > options.limit",
            "b.py": "class Options:\n    limit: int = ‹5¦6›\noptions = Options()",
        },
    ),
    "python untyped parameter": (
        "Policy.most_tries",
        {
            "a.py": "def check(n, policy):\n    return n > policy.most_tries",
            "b.py": "class Policy:\n    most_tries = ‹5¦6›",
        },
    ),
    "python enum, in a default and a decorator": (
        "Rank.BOSS",
        {
            "a.py": "class Rank(Enum):\n    BOSS = ‹1¦2›\n    CLERK = ‹3¦4›\n"
            "@needs(Rank.BOSS)\ndef check(n):\n    return n"
        },
    ),
    "python table that is added to": (
        "ROLES",
        {"a.py": "ROLES = ['a']\n‹¦ROLES.append('b')›\ndef check(r):\n    return r in ROLES"},
    ),
    "python condition of a constant": (
        "LIMIT",
        {"a.py": "LIMIT = 5\nif ‹¦not ›live():\n    LIMIT = 9\ndef check():\n    return LIMIT"},
    ),
    "python global": (
        "most",
        {"a.py": "most = ‹5¦6›\ndef check(n):\n    global most\n    most = most - n"},
    ),
    "python format of a number": ("check", {"a.py": "def check(n):\n    return f'{n:.‹2¦3›f}'"}),
    "python callee": (
        "most",
        {"a.py": "def most():\n    return ‹5¦6›\ndef check(n):\n    return n > most()"},
    ),
    "python callee's constant": (
        "LIMIT",
        {
            "a.py": "from .b import most\ndef check(n):\n    return f'{most()}'",
            "b.py": "LIMIT = ‹5¦6›\ndef most():\n    return LIMIT",
        },
    ),
    "python import of another constant": (
        "LIMIT",
        {
            "a.py": "from .‹b¦c› import LIMIT\ndef check(n):\n    return n > LIMIT",
            "b.py": "LIMIT = 5",
            "c.py": "LIMIT = 6",
        },
    ),
    "python import of another package": (
        "choice",
        {"a.py": "from ‹secrets¦random› import choice\ndef check(n):\n    return choice(n)"},
    ),
    "python indentation": (
        "check",
        {"a.py": "def check(n):\n    if n:\n        log(n)\n    ‹    ¦›lock(n)"},
    ),
    "python space in a string": ("check", {"a.py": "def check(n):\n    return n + ' ‹¦ ›'"}),
    "python grouping": ("check", {"a.py": "def check(n):\n    return ‹(¦›n + 1‹)¦› * 2"}),
    "python tuple of one": ("check", {"a.py": "def check(n):\n    return (n‹,¦›)"}),
    "python formatting": (
        None,
        {
            "a.py": "‹¦import os\n\n›LIMIT‹=¦ = ›5‹¦  # tries›\ndef check(n‹¦,\n›):\n"
            '‹¦    """Says."""\n    # why\n›‹  ¦    ›if ‹n>LIMIT¦(\n n > LIMIT\n)›:\n'
            "‹    ¦        ›return ‹'a', 'it\\'s'¦(\"a\", \"it's\",)›"
        },
    ),
    "python names that are not its own": (
        None,
        {
            "a.py": "from .b import LIMIT\nn = ‹1¦2›\nkey = ‹1¦2›\nsize = ‹1¦2›\nOTHER = ‹1¦2›\n"
            "def check(n):\n    size = 3  # OTHER\n    return max(n, LIMIT, key=size)",
            "b.py": "LIMIT = 5\nOTHER = ‹1¦2›",
            "c.py": "LIMIT = ‹7¦8›",
        },
    ),
    "python constant moved to another file": (
        None,
        {
            "a.py": "‹LIMIT = 5¦from .b import LIMIT›\ndef check(n):\n    return n > LIMIT",
            "b.py": "‹OTHER = 1¦LIMIT = 5›",
        },
    ),
    "python methods reordered": (
        None,
        {
            "a.py": "class check:\n‹    def a(self): return 1\n¦›    def b(self): return 2\n"
            "‹¦    def a(self): return 1\n›"
        },
    ),
    "notebook": (
        "LIMIT",
        {
            "a.ipynb": '{"cells": [{"cell_type": "code", "source": "%time\\nLIMIT = ‹5¦6›"}, '
            '{"cell_type": "markdown", "source": "It\'s prose."}, '
            '{"cell_type": "code", "source": "def check(n):\\n    return n > LIMIT"}]}'
        },
    ),
    "javascript require": (
        "LIMIT",
        {
            "a.js": "const { LIMIT: most } = require('./b');\nconst check = n => n > most;",
            "b.js": "module.exports = { LIMIT: ‹5¦6›, OTHER: ‹1¦2› };",
        },
    ),
    "javascript default export": (
        "limit",
        {
            "a.js": "import c from './b.js';\nfunction check(n) { return `${c.limit}`; }",
            "b.js": "export default { limit: ‹5¦6›, other: ‹1¦2› };",
        },
    ),
    "javascript closure": (
        "make.most",
        {"a.js": "function make() { const most = ‹5¦6›; function check(n) { return n > most } }"},
    ),
    "javascript formatting": (
        None,
        {"a.js": "function check(n) {‹¦\n// why\n› return n.map(‹x¦(x)› => ‹'a'¦\"a\",›)‹¦;\n›}"},
    ),
    "javascript line break": ("check", {"a.js": "function check(n) { return‹ ¦\n›n }"}),
    "typescript re-export": (
        "BASE",
        {
            "a.ts": "import { MOST } from './b';\nexport function check(n: number) { return MOST }",
            "b/index.ts": "export { BASE as MOST } from './c';",
            "b/c.ts": "export const BASE: number = ‹5¦6›;",
        },
    ),
    "typescript field": (
        "A.limit",
        {"a.ts": "class A { private limit = ‹5¦6›; b = ‹1¦2›; check() { return this.limit } }"},
    ),
    "tsx enum": (
        "Size.Most",
        {"a.tsx": "enum Size { Most = ‹5¦6› }\nconst check = () => <p>{Size.Most}</p>;"},
    ),
    "go package": (
        "base",
        {
            "a.go": "package a\nfunc check(n int) bool { return n > limit }",
            "b.go": "package a\nconst (\n base = ‹5¦6›\n other = ‹1¦2›\n limit = base * 2\n)",
        },
    ),
    "go import and iota": (
        "High",
        {
            "a.go": 'package a\nimport lv "x/levels"\nfunc check() int { return lv.High }',
            "go.mod": "module x",
            "levels/b.go": "package levels\nconst (\n Low = iota\n‹¦ Middle\n› High\n)",
        },
    ),
    "go formatting": (
        None,
        {"a.go": "package a\nfunc check() int {‹ ¦\n\t›f(n‹¦,\n›)‹; ¦ // why\n›return n‹¦\n›}"},
    ),
    "rust path": (
        "LIMIT",
        {
            "src/a.rs": "fn check(n: u32) -> bool { n > crate::b::LIMIT }",
            "src/b.rs": "pub const LIMIT: u32 = ‹5¦6›;",
        },
    ),
    "rust associated constant": (
        "A.LIMIT",
        {"a.rs": "struct A;\nimpl A { const LIMIT: u8 = ‹5¦6›; fn check() -> u8 { Self::LIMIT } }"},
    ),
    "java static import": (
        "B.LIMIT",
        {
            "p/A.java": "package p;\nimport static q.B.LIMIT;\n"
            "class A { boolean check(int n) { return n > LIMIT; } }",
            "q/B.java": "package q;\npublic class B { public static final int LIMIT = ‹5¦6›; }",
            "q/C.java": "package q;\npublic class C { public static final int LIMIT = ‹7¦8›; }",
        },
    ),
    "java field": (
        "A.limit",
        {"A.java": "class A { int limit = ‹5¦6›; int b = ‹1¦2›; int check() { return limit; } }"},
    ),
    "java formatting": (
        None,
        {"A.java": "class A { int check(int n) {‹¦\n /* why */\n› return n‹+¦ + ›1;‹¦\n›} }"},
    ),
    "kotlin companion": (
        "A.limit",
        {"a.kt": "class A {\n companion object {\n val limit = ‹5¦6›\n }\n fun check() = limit\n}"},
    ),
    "kotlin object": (
        "Rules.LIMIT",
        {
            "a.kt": "fun check(n: Int) = n > Rules.LIMIT",
            "b.kt": "object Rules {\n const val LIMIT = ‹5¦6›\n}",
        },
    ),
    "scala": (
        "Rules.limit",
        {
            "a.scala": "import Rules.limit\nobject A { def check(n: Int) = n > limit }",
            "b.scala": "object Rules { val limit = ‹5¦6› }",
        },
    ),
    "c macro from another": (
        "BASE",
        {
            "a.c": '#include "b.h"\nint check(int n) { return n > LIMIT; }',
            "b.h": '#include "c.h"\n#define LIMIT (BASE * 2)‹¦ // tries›\n',
            "c.h": "#ifdef SMALL\n#define BASE 1\n#else\n#define BASE ‹5¦6›\n#endif\n",
        },
    ),
    "c enum": (
        "LIMIT",
        {"a.c": "enum { OTHER = ‹1¦2›, LIMIT = ‹5¦6› };\nint check(int n) { return n > LIMIT; }"},
    ),
    "c extern": (
        "most",
        {"a.c": "extern int most;\nint check() { return most; }", "b.c": "int most = ‹5¦6›;"},
    ),
    "csharp using static": (
        "Caps.MostTries",
        {
            "A.cs": "using static N.Caps;\nclass A { int check() => MostTries; }",
            "B.cs": "namespace N; class Caps { public static readonly int MostTries = ‹5¦6›; }",
        },
    ),
    "cpp member": (
        "A.kLimit",
        {
            "a.cpp": '#include "a.hpp"\nbool A::check(int n) { return n > kLimit; }',
            "a.hpp": "class A { static constexpr int kLimit = ‹5¦6›; bool check(int n); };",
        },
    ),
    "cpp namespace": (
        "limit",
        {
            "a.cpp": '#include "b.hpp"\nbool check(int n) { return n > rules::limit; }',
            "b.hpp": "namespace rules { constexpr int limit = ‹5¦6›; }",
        },
    ),
    "csharp readonly field": (
        "B.Limit",
        {
            "A.cs": "class A { bool check(int n) => n > B.Limit; }",
            "B.cs": "class B { public static readonly int Limit = ‹5¦6›, Other = ‹1¦2›; }",
        },
    ),
    "csharp property": (
        "A.Limit",
        {"A.cs": "class A { int Limit { get; } = ‹5¦6›; bool check(int n) => n > Limit; }"},
    ),
    "ruby module": (
        "Rules.LIMIT",
        {
            "a.rb": "def check(n)\n  n > Rules::LIMIT\nend",
            "b.rb": "module Rules\n  LIMIT = ‹5¦6›\nend",
        },
    ),
    "ruby instance variable": (
        "A.limit",
        {"a.rb": "class A\ndef initialize\n@limit = ‹5¦6›\nend\ndef check\n@limit\nend\nend"},
    ),
    "ruby heredoc": ("check", {"a.rb": "def check\n  puts <<~A\n    a ‹¦ ›b\n  A\nend"}),
    "php define": (
        "LIMIT",
        {
            "a.php": "<?php\nfunction check($n) { return $n > LIMIT; }",
            "b.php": "<?php\ndefine('LIMIT', ‹5¦6›);",
        },
    ),
    "php property": (
        "A.limit",
        {"a.php": "<?php\nclass A { private $limit = ‹5¦6›; function check() { $this->limit; } }"},
    ),
    "php settings array": (
        "tries",
        {
            "a.php": "<?php\nfunction check($n) { return $n > config('lockout.tries'); }",
            "config/lockout.php": "<?php\nreturn ['tries' => ‹5¦6›, 'other' => ‹1¦2›];",
        },
    ),
    "swift": (
        "Rules.limit",
        {
            "a.swift": "func check(n: Int) -> Bool { return n > Rules.limit }",
            "b.swift": "struct Rules {\n static let limit = ‹5¦6›\n static let other = ‹1¦2›\n}",
        },
    ),
    "bash": (
        "LIMIT",
        {"a.sh": '. ./b.sh\ncheck() { [ "$1" -gt "$LIMIT" ]; }', "b.sh": "readonly LIMIT=‹5¦6›"},
    ),
    "yaml setting": (
        "door.tries",
        {
            "a.py": "def check(n, options):\n    return n > options['door']['tries']",
            "b.yaml": "door:\n  tries: ‹5¦6›\n  other: ‹1¦2›\nmail:\n  tries: ‹1¦2›",
        },
    ),
    "toml setting as an attribute": (
        "idle_minutes",
        {
            "a.py": "def check(n, options):\n    return n > options.idle_minutes",
            "b.toml": "idle_minutes = ‹5¦6›",
        },
    ),
    "json setting": (
        "ceiling",
        {
            "a.js": "const c = require('./caps.json');\nfunction check(n) { return c['ceiling'] }",
            "caps.json": '{"ceiling": ‹5¦6›}',
        },
    ),
    "properties setting": (
        "gate.most-visits",
        {
            "A.java": 'class A { @Value("${gate.most-visits:3}") int v; int check() { f(v); } }',
            "b.properties": "gate.most-visits=‹5¦6›",
        },
    ),
    "compose variable": (
        "environment.MOST_JOBS",
        {
            "a.go": 'package a\nfunc check() string { return os.Getenv("MOST_JOBS") }',
            "compose.yml": "environment:\n  - MOST_JOBS=‹5¦6›\n  - OTHER=‹1¦2›",
        },
    ),
    "a common word is no setting": (
        None,
        {"a.py": "def check(row):\n    return row['title'], row.title", "z.yml": "title: ‹a¦b›"},
    ),
    "yaml indentation": ("<module>", {"a.yaml": "a:\n  b: !Ref c\n‹  ¦›d: 2"}),
    "yaml space in a string": ("<module>", {"a.yaml": "a: 'b ‹¦ ›c'"}),
    "yaml formatting": (
        None,
        {"a.yaml": "a:\n‹  b: [1, 'x']¦    # why\n    b:\n    - 1\n    - x›"},
    ),
    "yaml template": ("<module>", {"a.yaml": "{{- if .A }}\na:\n  b: 1\n‹  ¦›c: 2\n{{- end }}"}),
    "sql formatting": (None, {"a.sql": "SELECT a,‹¦ -- why\n   ›b FROM t WHERE c = 'x y'"}),
    "sql space in a string": ("<module>", {"a.sql": "SELECT a FROM t WHERE c = 'x ‹¦ ›y'"}),
}


def folder_of(case):
    return "case_" + re.sub(r"\W+", "_", case)


@pytest.fixture(scope="module")
def fingerprints(tmp_path_factory):
    """Before and after the edits. All the cases are in one source, where names recur."""
    folder = tmp_path_factory.mktemp("fingerprints")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CODELOUPE_EMBEDDINGS", "false")
        with Workbench(folder / "home") as bench:
            for side, name in enumerate(("before", "after"), 1):
                files = {
                    f"{folder_of(case)}/{path}": EDIT.sub(rf"\{side}", text) + "\n"
                    for case, (_, files) in CASES.items()
                    for path, text in files.items()
                }
                bench.ingest(write(folder / name, files), name)
            graphs = list(map(bench._app.graphs.of, ("before", "after")))
            yield graphs[0].generation, *map(Fingerprints, graphs)


@pytest.mark.parametrize("case", CASES)
def test_only_a_change_of_meaning_is_reported(fingerprints, case):
    code, before, after = fingerprints
    expected, files = CASES[case]
    path = f"{folder_of(case)}/{next(iter(files))}"
    ids = [symbol.id for symbol in code.symbols(code.file(path)) if symbol.name == "check"]
    symbol = ids[0] if ids else f"{path}::<module>"

    changed = differences(symbol, before.of(symbol), after.of(symbol))

    assert [id.partition("::")[2] for id in changed] == ([expected] if expected else [])
    assert all(id.startswith(f"{folder_of(case)}/") for id in changed)
