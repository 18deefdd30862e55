import re
from dataclasses import replace
from html.parser import HTMLParser
from itertools import combinations

import pytest
from markdown_it import MarkdownIt

from codeloupe import CodeloupeError
from codeloupe.codemap.exports.html import to_html
from codeloupe.codemap.exports.layout import CARD_HEIGHT, CARD_WIDTH, WIDTH, Layout
from codeloupe.codemap.exports.markdown import to_markdown
from codeloupe.codemap.exports.mermaid import to_mermaid
from codeloupe.codemap.exports.plantuml import to_plantuml
from codeloupe.codemap.presentation import reading_order
from tests.codemap.support import AWKWARD, walk


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return {value for key, value in self.attributes if key == name}


@pytest.fixture
def awkward(mapped):
    """A folder may be called anything."""
    overview = mapped.overview("flat")
    components = tuple(replace(each, name=AWKWARD) for each in overview.components)
    return replace(overview, source=AWKWARD, headline=AWKWARD, components=components)


def test_the_reading_order_follows_the_leading_workflow(mapped):
    paths = [each.path.rpartition("/")[2] for each in reading_order(mapped.overview("flat"))]
    assert paths[:4] == ["README.md", "cli.py", "engine.py", "storage.py"]
    assert len(set(paths)) == len(paths)


def test_the_guide_holds_the_map_with_its_citations(mapped):
    overview = mapped.overview("parcels")
    guide = mapped.maps.export("parcels", "markdown")
    assert re.findall("(?m)^## (.+)", guide) == [
        "Reading order", "Build, run and test", "Key workflows", "Components", "About this guide",
    ]  # fmt: skip
    assert all(f"### {each.name}\n" in guide for each in overview.components)
    assert "in SQLite. Defines the tables `couriers`" in guide
    assert "(`parcel_service/storage/__init__.py:1`" in guide
    assert "No model wrote any of it." in guide


def test_text_stays_text_in_the_guide(awkward):
    page = Parsed(MarkdownIt("commonmark").render(to_markdown(awkward)))
    assert page.tags.isdisjoint({"img", "a", "strong"})
    assert f"Onboarding guide: {AWKWARD}" in page.text


def test_the_html_file_loads_nothing_and_all_its_links_lead_somewhere(mapped, awkward):
    layers = [mapped.drill("flat", [each.id]) for each in awkward.components]
    page = Parsed(to_html(awkward, layers))
    assert page.tags.isdisjoint({"script", "img", "link", "iframe"})
    assert not page.values("src")
    assert len(page.values("href")) > len(layers)
    assert page.values("href") <= {f"#{name}" for name in page.values("id")}
    assert AWKWARD in page.text
    assert "Engine.dispatch" in page.text
    assert page.text.count("Confidence: ") == len(awkward.components)


def test_mermaid_and_c4_have_every_component_and_arrow(mapped):
    overview = mapped.overview("parcels")
    chart, c4 = mapped.maps.export("parcels", "mermaid"), mapped.maps.export("parcels", "plantuml")
    names = [each.name for each in overview.components]
    assert re.findall(r' n\d+\[\(?"(.+)"\)?\]', chart) == names
    assert re.findall(r'Component\w*\(c\d+, "(.+?)"', c4) == names
    assert chart.count("-->") == c4.count("Rel(") == len(overview.business_flow)


def test_only_mermaid_exports_an_inner_layer_and_an_unknown_format_is_refused(mapped):
    assert "ParcelRepository" in mapped.maps.export("parcels", "html")
    assert "ParcelRepository" in mapped.maps.export(
        "parcels", "mermaid", ["parcel_service/storage"]
    )
    with pytest.raises(CodeloupeError, match="covers a whole source"):
        mapped.maps.export("parcels", "html", ["parcel_service/storage"])
    with pytest.raises(CodeloupeError, match="Use markdown, html, mermaid, plantuml"):
        mapped.maps.export("parcels", "pdf")


def test_a_name_cannot_call_plantuml_functions(awkward):
    strings = re.findall(r'"(.*?)"', to_plantuml(awkward))
    assert not re.search(r"[<>$%\[]|\*\*", re.sub(r"<U\+\w{4}>", "", " ".join(strings)))


@pytest.mark.parametrize("text", ["# one", "* two", "= three", "|a|b|", ".. four ..", "five*"])
def test_a_description_cannot_become_a_list_or_a_table_in_plantuml(awkward, text):
    one = replace(awkward.components[0], objective=text)
    c4 = to_plantuml(replace(awkward, components=(one,), business_flow=()))
    written = re.search(r'"([^"]*)"\)\n}', c4)[1]
    assert not re.search(r"^[#=]|[*|]|\.\.", written)
    assert re.sub(r"<U\+(\w{4})>", lambda found: chr(int(found[1], 16)), written) == text


def test_mermaid_of_a_function_that_calls_nothing_is_that_function(mapped):
    layer = next(layer for layer in walk(mapped, "monorepo") if not layer.nodes)
    assert to_mermaid(layer) == f'flowchart TB\n    n0["{layer.trail[-1]}"]'


def test_cards_stay_on_the_page_and_never_overlap(mapped):
    for layer in (mapped.drill("parcels", []), *walk(mapped, "parcels")):
        layout = Layout(layer)
        corners = [layout.corner(node.id) for node in layer.nodes]
        assert all(0 <= x <= WIDTH - CARD_WIDTH and y < layout.height for x, y in corners)
        for (x, y), (other_x, other_y) in combinations(corners, 2):
            assert abs(x - other_x) >= CARD_WIDTH or abs(y - other_y) >= CARD_HEIGHT
