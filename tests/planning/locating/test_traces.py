import pytest

from codeloupe.planning.locating.traces import traces_in

TRACES = {
    "python": (
        'Traceback (most recent call last):\n  File "/a/main.py", line 3, in <module>\n    go()\n'
        '  File "C:\\My Work\\b.py", line 7, in go\n    1 / 0',
        ("C:\\My Work\\b.py", 7, "go"),
    ),
    "quoted python": (
        '> File "a.py", line 1, in f\n> File "b.py", line 2, in g',
        ("b.py", 2, "g"),
    ),
    "ipython": (
        "File ~/a.py:3, in f(x)\n----> 3 g()\nFile ~/b.py:9, in Box.g(self)",
        ("~/b.py", 9, "g"),
    ),
    "old ipython": ("~/a.py in f(x)\n---> 3 g()\n~/b.py in g(self)", ("~/b.py", None, "g")),
    "pytest": ("tests/test_a.py:4: in test_a\n    g()\nsrc/b.py:9: in g", ("src/b.py", 9, "g")),
    "node": (
        "  at async Cart.add [as put] (file:///app/b.mjs:9:3)\n  at /app/a.js:1:1",
        ("file:///app/b.mjs", 9, "add"),
    ),
    "firefox": (
        "add@https://x.example/b.js?v=2:9:3\n@https://x.example/a.js:1:1",
        ("https://x.example/b.js", 9, "add"),
    ),
    "java": (
        "\tat app//com.a.B$C.post(B.java:9) ~[a.jar:1]\n\tat com.a.A.main(A.java:1)",
        ("B.java", 9, "post"),
    ),
    "java lambda": (
        "\tat com.a.B.lambda$post$0(B.java:9)\n\tat com.a.A.main(A.java:1)",
        ("B.java", 9, "post"),
    ),
    "csharp": (
        "   at A.B.Send(Int32 id) in D:\\my src\\B.cs:line 9\n   at A.Program.Main()",
        ("D:\\my src\\B.cs", 9, "Send"),
    ),
    "csharp async": ("   at A.B.<Send>d__4.MoveNext()\n   at A.Program.Main()", ("", None, "Send")),
    "go": (
        "x.example/a.(*P).Plan(0xc0, {0x1, 0x2})\n\t/w/b.go:9 +0x1d\nmain.main()\n\t/w/a.go:1 +0x2",
        ("/w/b.go", 9, "Plan"),
    ),
    "rust": (
        "  4: a::b::decode::h0123456789abcdef\n      at ./src/b.rs:9:5\n"
        "  5: a::main\n      at ./src/main.rs:1:1",
        ("./src/b.rs", 9, "decode"),
    ),
    "ruby": (
        "/a/b.rb:9:in `block in pay': no (RuntimeError)\n\tfrom /a/a.rb:1:in 'Cart#go'",
        ("/a/b.rb", 9, "pay"),
    ),
    "php": ("#0 /a/B.php(9): A->go()\n#1 /a/index.php(1): B->f()", ("/a/B.php", 9, None)),
    "gdb": (
        "#0  0x0055 in a::parse (s=0x0) at src/b.cc:9\n#1  0x0056 in main () at a.cc:1",
        ("src/b.cc", 9, "parse"),
    ),
}


@pytest.mark.parametrize(("text", "innermost"), TRACES.values(), ids=TRACES)
def test_the_innermost_frame_comes_first(text, innermost):
    [trace] = traces_in(text.split("\n"))
    first, _ = trace.frames
    assert (first.path, first.line, first.names[-1] if first.names else None) == innermost


def test_a_cause_is_a_trace_of_its_own():
    lines = ["at a.A.f(A.java:1)", "Caused by: a.Oops", "at a.B.g(B.java:2)"]
    assert [trace.frames[0].path for trace in traces_in(lines)] == ["A.java", "B.java"]


def test_sentences_are_no_frames():
    assert not list(traces_in(["at least a.py is wrong", "Look at b.py:3 for it", "at 10:30:15"]))
