import pytest

from codeloupe.text.comments import split_comments, strip_comments


@pytest.mark.parametrize(
    ("language", "source", "code"),
    [
        ("python", 'def f():\n """One.\n Two."""\n a = "#1"  # x', 'def f():\n\n\n a = "#1"  '),
        ("python", 'SQL = """a # b"""', 'SQL = """a # b"""'),
        ("javascript", 'go("http://a") /* x\ny */ // z', 'go("http://a") \n '),
        ("javascript", "a = /\\/*/\nb = 1", "a = /\\/*/\nb = 1"),
        ("rust", "fn f(a: &'a str) // it's short", "fn f(a: &'a str) "),
        ("ruby", "a = /#{b}/ # x", "a = /#{b}/ "),
        ("sql", "SELECT '--' -- x", "SELECT '--' "),
        ("xml", "<a>src/**/*</a><!-- x -->", "<a>src/**/*</a>"),
    ],
)  # fmt: skip
def test_comments_go_and_strings_and_line_numbers_stay(language, source, code):
    assert strip_comments(source, language) == code


def test_each_line_is_split_into_its_code_and_the_words_of_its_comment():
    lines = split_comments("/**\n * Adds.\n */\n  add(1); // twice", "java", 10)
    assert lines == ((10, "", ""), (11, "", "Adds."), (12, "", ""), (13, "  add(1);", "twice"))
    assert lines[-1].indent == 2
