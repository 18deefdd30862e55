import gc

import pytest

from codeloupe import CodeloupeError
from codeloupe.codemap import maps
from codeloupe.codemap.model import Position, Risk, Role
from tests.codemap.support import component, steps, walk
from tests.support.files import write


def under(bench, source, name):
    return bench.drill(source, [component(bench.overview(source), name).id])


def band(layer, name):
    return [node.name for node in layer.nodes if node.layer == name]


def test_endpoints_are_grouped_by_resource(mapped):
    layer = under(mapped, "parcels", "API")
    assert (layer.pattern, layer.reason) == ("api", "It handles 6 routes.")
    assert band(layer, "/lockers") == ["POST /lockers/{locker_id}/pickups"]
    assert len(band(layer, "/parcels")) == 5


def test_implementations_stand_under_their_base(mapped):
    layer = under(mapped, "parcels", "Storage")
    assert (layer.pattern, layer.layer_order[:2]) == ("registry", ("Base", "Implementations"))
    assert band(layer, "Base") == ["Repository"]
    assert "ParcelRepository" in band(layer, "Implementations")
    assert {arrow.label for arrow in layer.flow} == {"extends Repository"}


def test_a_workflow_is_laid_out_in_its_order(mapped):
    layer = under(mapped, "flat", "Engine")
    assert layer.pattern == "workflow"
    assert band(layer, "Steps") == ["Engine.run", "Engine.dispatch", "Engine.process"]
    assert [arrow.label for arrow in layer.flow] == [
        "calls Engine.dispatch",
        "calls Engine.process",
    ]


def test_with_no_pattern_files_are_shown_without_empty_package_markers(mapped):
    layer = under(mapped, "parcels", "Domain")
    assert layer.pattern == "none"
    assert {n.name for n in layer.nodes} == {"errors.py", "fees.py", "models.py", "pickup_codes.py"}


@pytest.mark.parametrize("source", ["parcels", "flat", "monorepo"])
def test_every_layer_has_the_seven_fields_and_leads_down_to_lines(mapped, source):
    overview = mapped.overview(source)
    opened = set()
    for layer in walk(mapped, source):
        ids = [node.id for node in layer.nodes]
        opened.update(ids)
        assert layer.nodes or layer.code.text
        assert len({*ids, *layer.breadcrumbs}) == len(ids) + len(layer.breadcrumbs)
        assert all({arrow.source, arrow.target} <= set(ids) for arrow in layer.flow)
        for node in layer.nodes:
            said = node.semantics
            assert node.layer in layer.layer_order
            assert said.role in (*Role, None)
            assert said.flow_position in (*Position, None)
            assert said.risk in Risk
            assert said.risk_facts
            assert said.inferred
            assert bool(said.business_context) == bool(said.evidence)
            assert all(arrow.label and arrow.evidence for arrow in said.dependencies)
            assert set(said.impacted_workflows) <= set(overview.key_workflows)
    code = {path for each in overview.components for path in each.files}
    functions = (s for s in mapped.symbols(source) if s.kind in ("function", "method"))
    assert {symbol.id for symbol in functions if symbol.path in code} <= opened


def test_a_function_shows_its_lines_and_what_it_calls(mapped):
    above = under(mapped, "flat", "Engine")
    layer = mapped.drill("flat", [*above.breadcrumbs, above.nodes[1].id])
    assert layer.trail == ("Engine", "Engine.dispatch")
    assert layer.code.text.startswith("    def dispatch(self, entry):")
    assert band(layer, "Steps") == ["check_balance", "Engine.process"]


def test_a_call_inside_another_comes_first(mapped):
    api = "parcel_service/api"
    layer = mapped.drill("parcels", [api, f"{api}/routes.py::deposit_parcel"])
    names = ["CourierService.authenticate", "DeliveryService.deposit", "describe"]
    assert band(layer, "Steps") == names


def test_what_does_not_fit_is_one_click_further(bench, project):
    bench.ingest(write(project, {"many.py": steps("step", 40)}))
    layers = list(walk(bench, "project"))
    assert max(len(layer.nodes) for layer in layers) == 16
    assert sum(layer.code is not None for layer in layers) == 40


def test_a_large_map_leaves_no_garbage_collection_due_for_a_click(with_maps, bench, monkeypatch):
    monkeypatch.setattr(maps, "_MANY_OBJECTS", 0)
    bench.overview("parcels")
    assert gc.get_count()[2] == 0


def test_no_breadcrumbs_give_the_components(mapped):
    assert mapped.drill("parcels", []).nodes == mapped.overview("parcels").components


def test_wrong_breadcrumbs_are_refused_with_the_choices(mapped):
    with pytest.raises(CodeloupeError, match=r"no 'gone' in Storage\. Choose one of: .*Repository"):
        mapped.drill("parcels", ["parcel_service/storage", "gone"])
    for crumbs in ("parcel_service/storage", [3], None):
        with pytest.raises(CodeloupeError, match="a list of ids"):
            mapped.drill("parcels", crumbs)
