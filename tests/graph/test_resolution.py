"""The resolver's rules, shown in Python unless a rule belongs to another language."""

import os
import subprocess
import sys

import pytest

from codeloupe.graph.extract import decode_facts, encode_facts, extract_facts, has_facts
from codeloupe.graph.model import Import, Incomplete, Unresolved
from codeloupe.graph.resolve import is_manifest
from tests.graph.support import EXAMPLES, files_in, link, link_files, possible, sure

ANIMALS = """\
class Cat:
    def speak(self): ...
class Dog:
    def speak(self): ...
"""


def speakers(code: str) -> set[str]:
    """The classes whose `speak` the code surely calls."""
    calls = sure(link_files({"zoo.py": ANIMALS + code}))
    return {call.split()[-1].partition(".")[0] for call in calls if call.endswith(".speak")}


@pytest.mark.parametrize(
    "code",
    [
        "def f():\n x = Dog()\n x = Cat()\n x.speak()",
        "def f(x: 'Cat | None'): x.speak()",
        "def f(x: Optional[Cat]): x.speak()",
        "def f(xs: list[Cat]): [x.speak() for x in xs]",
        "def f(xs: dict[Dog, Cat]):\n for dog, cat in xs.items(): cat.speak()",
        "def f(xs: dict[Dog, Cat]): xs.get(1).speak()",
        "def g(): return Dog(), Cat()\ndef f():\n a, b = g()\n b.speak()",
        "def g(): yield Cat()\ndef f():\n for x in g(): x.speak()",
        "async def g() -> Cat: ...\nasync def f(): (await g()).speak()",
        "def f(x: Dog):\n if isinstance(x, Cat): x.speak()",
        "def f(x):\n if not isinstance(x, Cat): return\n x.speak()",
        "def f(x): cast(Cat, x).speak()",
        "def f(make: Callable[[Dog], Cat]): make().speak()",
        "def f(kind: type[Cat]): kind().speak()",
        "def f(x): x.speak()\ndef g(): f(x=Cat())",
        "class A:\n def f(self, x: Cat): ...\nclass B(A):\n def f(self, pet): pet.speak()",
        "class A:\n def f(self): self.all.append(Cat())\n def g(self): self.all[0].speak()",
        "class A:\n def f(self, k): self.by[k] = Cat()\n def g(self, k): self.by[k].speak()",
        "class A(Cat):\n def speak(self): ...\nclass B(A):\n def f(self): super(A, self).speak()",
        "def f():\n def g(): x.speak()\n x = Cat()",
        "class A:\n def __enter__(self) -> Cat: ...\nwith A() as x: x.speak()",
        "class A:\n def __init__(self, pet): self.pet = pet\n"
        " def f(self): self.pet.speak()\nA(Cat())",
        "class A:\n @property\n def pet(self): return Cat()\nA().pet.speak()",
        "T = TypeVar('T')\nclass Box(Generic[T]):\n def get(self) -> T: ...\n"
        "class Basket(Box[Cat]): ...\nBasket().get().speak()",
        "T = TypeVar('T', bound=Cat)\ndef f(x: T): x.speak()",
        "class A:\n def tuned(self): return self\nclass B(A, Cat): ...\nB().tuned().speak()",
    ],
)
def test_the_type_of_a_receiver_is_followed(code: str) -> None:
    assert speakers(code) == {"Cat"}


def test_either_branch_may_give_the_receiver() -> None:
    assert speakers("def f(c):\n x = Dog()\n if c: x = Cat()\n x.speak()") == {"Cat", "Dog"}


@pytest.mark.parametrize(
    "code",
    [
        "x = Cat()\ndef f(x): x.speak()",
        "def f(x: Any): x.speak()",
        "from elsewhere import Parrot\nParrot().speak()",
        "a = b\nb = a\na.speak()",
        "class A(B): ...\nclass B(A): ...\nA().speak()",
    ],
)
def test_an_unknown_receiver_gets_no_sure_call(code: str) -> None:
    assert speakers(code) == set()


def test_a_diamond_is_searched_in_method_resolution_order() -> None:
    links = link("""
        === a.py
        class Top:
            def run(self): ...
        class Left(Top): ...
        class Right(Top):
            def run(self): ...
        class Bottom(Left, Right): ...
        Bottom().run()
    """)
    assert sure(links) == {"<module> -> Right.run"}


def test_overrides_are_possible_unless_the_exact_class_is_known() -> None:
    links = link("""
        === a.py
        class Base:
            def run(self): ...
        class Child(Base):
            def run(self): ...
        def declared(x: Base): x.run()
        def made(): Base().run()
        class Holder:
            part: Base = Child()
            def use(self): self.part.run()
    """)
    assert sure(links) == {"declared -> Base.run", "made -> Base.run", "Holder.use -> Child.run"}
    assert possible(links) == {
        "declared -> Child.run (override)",
        "Holder.use -> Base.run (declared base type)",
    }
    assert links.overrides == (("a.py::Child.run", "a.py::Base.run"),)


def test_only_calls_that_may_reach_the_source_are_unresolved() -> None:
    links = link("""
        === a.py
        import json
        class Codec(json.JSONEncoder):
            def __init__(self): super().__init__()
            def dumps(self): ...
        def f(thing, callback):
            json.dumps(len("a".upper()))
            thing.nowhere_defined()
            thing.dumps()
            thing.dumps()
            callback()
    """)
    assert links.unresolved == (
        Unresolved("a.py::f", "callback", 1),
        Unresolved("a.py::f", "dumps", 2),
    )
    assert possible(links) == {"f -> Codec.dumps (guess by name)"}


def test_a_module_of_the_package_does_not_hide_the_standard_library() -> None:
    links = link("""
        === pkg/__init__.py
        === pkg/json.py
        def dumps(): ...
        === pkg/use.py
        import json
        from . import json as own
        def standard(): json.dumps()
        def local(): own.dumps()
    """)
    assert sure(links) == {"local -> dumps"}
    assert links.imports == (Import("pkg/use.py", "pkg/json.py", 2),)


def test_a_source_that_is_itself_a_package_resolves_its_absolute_imports() -> None:
    links = link("""
        === __init__.py
        === util.py
        def tidy(): ...
        === main.py
        from depot.util import tidy
        tidy()
    """)
    assert sure(links) == {"<module> -> tidy"}


def test_wildcard_imports_may_run_in_a_circle() -> None:
    links = link("""
        === a.py
        from b import *
        def first(): second(); missing()
        === b.py
        from a import *
        def second(): first()
    """)
    assert sure(links) == {"first -> second", "second -> first"}


def test_languages_do_not_guess_at_each_other() -> None:
    links = link_files({"zoo.py": ANIMALS, "a.js": "function f(x) { x.speak(); }"})
    assert (links.calls, links.unresolved) == ((), ())


def test_a_call_is_on_the_line_of_its_name() -> None:
    links = link_files({"zoo.py": ANIMALS + "é = (Cat()\n  .speak(\n))"})
    assert [(call.name, call.line) for call in links.calls] == [("speak", 6)]


def test_damaged_and_failed_files_are_incomplete() -> None:
    files = {"zoo.py": ANIMALS, "bad.py": "x = 1\ndef f(:\n  Cat().speak(]"}
    assert link_files(files, failed=("crash.py",)).incomplete == (
        Incomplete("bad.py", "the syntax at line 2 was not understood", ("Cat", "f", "speak", "x")),
        Incomplete("crash.py", "the parser failed on it"),
    )


@pytest.mark.parametrize(
    "code",
    [
        "x = Cat()" + ".other()" * 3000,
        "x = " + "f(" * 150 + ")" * 150,
        "x = " + " or ".join(["Dog()"] * 3000),
        "def f(x):\n" + " x = (x, x) or x.y\n" * 1500 + " x.y()",
        "".join(f"def f{n}(x): return f{n + 1}(x).y\n" for n in range(1500)) + "f0(Dog()).y()",
        "".join(f"class C{n}(C{n + 1}): ...\n" for n in range(1500)) + "C0().y()",
        "def f(x: " + "list[" * 90 + "Dog" + "]" * 90 + "): x.y()",
    ],
    ids=["chain", "nesting", "sum", "assignments", "returns", "bases", "type"],
)
def test_extreme_code_does_not_hide_the_rest(code: str) -> None:
    assert speakers(f"{code}\nCat().speak()") == {"Cat"}


@pytest.mark.parametrize("name", ["pyproject.toml", "package.json", "tsconfig.json", "Cargo.toml"])
@pytest.mark.parametrize("text", ["", "{[", "[1]", '{"bin": 1, "exports": [null]}', "project = 1"])
def test_a_broken_manifest_is_passed_over(name: str, text: str) -> None:
    assert is_manifest(f"app/{name}")
    assert sure(link_files({name: text, "a.py": "def f(): f()"})) == {"f -> f"}


def test_facts_survive_encoding() -> None:
    for example in EXAMPLES:
        files = files_in(example.read_text(encoding="utf-8"))
        for path in filter(has_facts, files):
            facts = extract_facts(path, files[path])
            assert decode_facts(encode_facts(facts)) == facts


def test_links_do_not_depend_on_the_hash_seed() -> None:
    script = (
        "from tests.graph.support import *\n"
        "print([link(example.read_text(encoding='utf-8')) for example in EXAMPLES])"
    )
    root = EXAMPLES[0].parents[3]
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=root, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second


def test_a_class_may_extend_a_commonjs_module() -> None:
    links = link("""
        === base.js
        class Base { usage() {} }
        module.exports = Base;
        === child.js
        const Base = require('./base.js');
        class Child extends Base { run() { this.usage(); } }
    """)
    assert sure(links) == {"Child.run -> Base.usage"}


def test_inferred_type_arguments_do_not_hide_a_constructor() -> None:
    links = link_files({"A.java": "class A<T> { A() {} static void f() { new A<>(); } }"})
    assert sure(links) == {"A.f -> A.A"}


def test_a_package_whose_modules_import_from_it_is_resolved() -> None:
    user = "from shop import is_empty\ndef {0}(): is_empty()\n"
    files = {f"shop/{name}.py": user.format(name) for name in ("pay", "ship")}
    files["shop/lists.py"] = "def is_empty(): ...\n"
    files["shop/__init__.py"] = "".join(f"from .{m} import *\n" for m in ("lists", "pay", "ship"))
    assert sure(link_files(files)) == {"pay -> is_empty", "ship -> is_empty"}


def test_a_call_by_one_name_of_a_function_uses_its_other_names() -> None:
    code = "var res = {}\nres.set = res.header = () => {}\nres.type = function () { this.set() }"
    links = link_files({"a.js": code})
    assert sure(links) == {"res.type -> res.set"}
    assert [(use.callee, use.possible) for use in links.uses] == [("a.js::res.header", False)]


@pytest.mark.parametrize(
    "use",
    [
        "pen?.let { it.ink() }",
        "pen.also { p -> p.ink() }",
        "pen.apply { ink() }",
        "with(pen) { ink() }",
        "pens.forEach { it.ink() }",
    ],
)
def test_kotlin_scope_functions_hand_over_their_receiver(use: str) -> None:
    code = f"class Pen {{ fun ink() {{}} }}\nfun write(pen: Pen, pens: List<Pen>) {{\n{use}\n}}\n"
    links = link_files({"a.kt": code})
    assert sure(links) == {"write -> Pen.ink"}
    assert not links.incomplete


def test_a_php_container_gives_an_instance_of_the_class_asked_for() -> None:
    code = "<?php\nclass Mail { function post() {} }\nfunction go() { app(Mail::class)->post(); }"
    assert sure(link_files({"a.php": code})) == {"go -> Mail.post"}
