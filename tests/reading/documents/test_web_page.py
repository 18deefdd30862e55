import random
import re

import pytest

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.web_page import read_web_page
from codeloupe.reading.html_kind import is_web_page
from codeloupe.reading.model import ReadOptions
from tests.support.files import write

PROSE = "<p>The kiosk shall print a <b>receipt</b> for every payment that it takes.</p>"
SCRIPT = "<script>\nfunction refreshBasket() { return 1 }\n</script>"


def lines(source):
    return read_web_page(source.encode(), ReadOptions()).parts[0].text.splitlines()


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("<title>x</title><p>One\n <i>t</i>wo&nbsp;&le; 3<p>Four<br>five", "One two ≤ 3/Four/five"),
        ("<p>a<!-- b --><script>c</script><style>p{}</style>d", "ad"),
        ("<ol start=3><li>a<ol type=i><li>b<li>c</ol><li><p>d</ol>", "3. a/i. b/ii. c/4. d"),
        ("<ol><li hidden>a<li><s>b</s><li>c</ol><ul><li>d</ul>", "3. c/• d"),
        ("<p>4,500<sup>2</sup> of CO<sub>2</sub>, 10<sub>2</sub>", "4,500^2 of CO2, 10_2"),
        ("<style>.a{vertical-align:super}</style>10<span class=a>6</span>", "10^6"),
        ("<input type=checkbox>Yes<input type=checkbox checked>No", "☐ Yes ☒ No"),
        ("Tier<select><option>1<option selected>2</select><input value=9>", "Tier 2 9"),
        (
            "<style>p{display:none}@media (width>9px){.a{display:block}}</style><p class=a>b<p>c",
            "b",
        ),
        ("<pre>a  1\nb <del>2</del>3</pre>", "a 1/b 3"),
        ("<font><div>" * 2000 + "deep", "deep"),
    ],
    ids=lambda value: value[:20],
)
def test_a_page_is_read_as_a_browser_shows_it(source, shown):
    assert lines(source) == shown.split("/")


def test_a_formula_keeps_its_value():
    assert lines("Fix <math><mfrac><mn>3</mn><mn>4</mn></mfrac></math>.") == ["Fix 3/4."]


def test_rows_carry_their_headers_through_spans_and_struck_cells():
    table = """<table><caption>Fees</caption><tr><th>Zone<th>Size<th>Price
    <tr><td rowspan=2>North<td>Small<td>4<tr><td style="text-decoration:line-through">Big<td>7
    <tr><td colspan=2>Any other<td>9</table>"""
    assert lines(table) == [
        "Fees",
        "Zone | Size | Price",
        "Zone: North | Size: Small | Price: 4",
        "Zone: North | Price: 7",
        "Zone: Any other | Price: 9",
    ]


def test_a_page_that_shows_nothing_says_why():
    with pytest.raises(UnreadableError, match=r"shows no text.*embedded pages"):
        lines("<iframe src=a.html></iframe>")


@pytest.mark.parametrize("seed", range(20))
def test_each_number_is_in_the_text_or_in_the_report(seed):
    chance, numbers = random.Random(seed), iter(range(100, 999))
    blocks = [
        "<p>{}",
        "<h2>{}</h2>",
        "<ul><li>{}</ul>",
        "<div>{}</div>",
        "<div>{}<br></div>",
        "<pre>{}</pre>",
    ]
    blocks += ["<table><tr><td>{}<td>x</table>", "<dl><dt>y<dd>{}</dl>"]
    marks = ["<s>{}</s>", "<del>{}</del>", "<i class=old>{}</i>", "<span hidden>{}</span>"]
    source, live, withdrawn = "<style>i.old { text-decoration-line: line-through }</style>", [], []
    for _ in range(15):
        withdrawn.append(str(next(numbers)))
        live.append(str(next(numbers)))
        source += chance.choice(blocks).format(
            chance.choice(marks).format(withdrawn[-1]) + live[-1]
        )
    found = read_web_page(source.encode(), ReadOptions())
    assert re.findall(r"\d+", found.parts[0].text) == live
    assert sorted(re.findall(r"\d+", " ".join(found.problems))) == withdrawn


@pytest.mark.parametrize(
    ("path", "source", "alone", "among_code"),
    [
        ("spec.html", PROSE, True, True),
        ("docs/spec.HTM", f"{PROSE}<script src=menu.js></script>", True, True),
        ("docs/guide.html", PROSE + "<pre>{% if a %}</pre>", True, True),
        ("index.html", PROSE + SCRIPT, True, False),
        ("templates/terms.html", PROSE, True, False),
        ("letter.html", PROSE + "<p>Dear {{ name }}", True, False),
        ("base.html", PROSE + "{% block a %}{% endblock %}", False, False),
        ("owners.html", PROSE + '<p th:text="a">', False, False),
        ("index.html", f"<div id=root></div>{SCRIPT}", False, False),
        ("page.jsp", PROSE, False, False),
    ],
)
def test_templates_and_applications_stay_code(path, source, alone, among_code):
    assert is_web_page(path, source.encode(), among_code=False) is alone
    assert is_web_page(path, source.encode(), among_code=True) is among_code


def test_one_source_can_hold_a_specification_and_a_template(bench, project):
    template = f"{PROSE}\n{SCRIPT}\n"
    files = {"docs/spec.html": f"<h1>Receipts</h1>{PROSE}", "index.html": template}
    bench.ingest(write(project, files), "kiosk")
    assert "refreshBasket" not in bench.read("kiosk", "index.html").text

    bench.ingest(write(project, {"app.py": "def pay():\n    pass\n"}), "kiosk")
    assert bench.read("kiosk", "index.html", 3, 3).text.startswith("function refreshBasket")
    assert bench.search("refreshBasket")[0].label == "index.html:1-4"
    (found,) = bench.requirements("kiosk")
    assert found.statement == "The kiosk shall print a receipt for every payment that it takes."
    assert found.label == "docs/spec.html, Receipts"
    assert bench.verify(f"{found.statement} [docs/spec.html]").supported
    assert "docs/spec.html" not in [link.path for link in bench.trace([found])[0].evidence]
