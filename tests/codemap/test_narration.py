"""A scripted model writes the map's words."""

import json

import pytest

from tests.codemap.support import SERVICES, component, reply, steps
from tests.support.chat_server import INPUT_TOKENS, OUTPUT_TOKENS, Failure, Fault
from tests.support.files import write
from tests.support.processes import until

pytestmark = pytest.mark.usefixtures("with_maps")


@pytest.fixture
def writing(model, open_bench):
    """The model writes without looking anything up."""
    return open_bench(tool_rounds=0)


def structure(overview):
    parts = [(c.id, c.layer, c.files, c.semantics.risk) for c in overview.components]
    return parts, overview.key_workflows, [(a.source, a.target) for a in overview.business_flow]


def test_a_good_reply_changes_the_words_and_nothing_else(model, open_bench, mapped):
    model.queue("ranking: parcel_service/services", "DONE", reply())
    overview = open_bench().overview("parcels")
    services = component(overview, "Parcel handling")
    assert overview.headline == "Parcel Service runs the parcel lockers."
    assert services.objective == "It covers delivering, collecting and returning parcels."
    assert services.semantics.evidence[0].path == f"{SERVICES}/__init__.py"
    assert (services.semantics.role, services.semantics.inferred) == ("orchestrator", False)
    assert services.semantics.impacted_workflows[0].name == "Command sweep"
    assert "business_significance" not in services.written
    assert component(overview, "Storage").semantics.inferred
    assert structure(overview) == structure(mapped.overview("parcels"))
    narration = overview.narration
    assert narration.sentences[0].citations[0].path == "README.md"
    assert narration.looked_at == ("ranking: parcel_service/services",)
    assert narration.usage.total == 3 * (INPUT_TOKENS + OUTPUT_TOKENS)
    assert "DeliveryService" in model.requests[1].prompt


def test_each_graph_tool_answers(model, open_bench):
    looks = {
        "directories: parcel_service": "parcel_service/storage/ (",
        "ranking: parcel_service/domain": "pickup_codes.py::PickupCodes",
        "subgraph: PickupService.collect": "collect_parcel calls",
        "paths: collect_parcel to sign_payload": "WebhookPublisher.publish -> sign_payload",
        "entry_points: .": "route POST /parcels",
        "inheritance: Repository": "subclass parcel_service/storage/repositories.py::AuditLog",
        "source: sign_payload": "def sign_payload(",
        "search: storage fee": "domain/fees.py:",
        "ranking: ../elsewhere": "There is no code in '../elsewhere'",
    }
    model.queue(*looks, "DONE", reply())
    assert not open_bench(tool_rounds=10, prompt_tokens=9000).overview("parcels").narration.notice
    for request, (look, expected) in zip(model.requests[1:], looks.items(), strict=False):
        assert expected in request.prompt.partition(look)[2]


@pytest.mark.parametrize(
    ("limit", "looks"), [({"tool_rounds": 2}, 2), ({"map_tokens": 18_100}, 1)], ids=str
)
def test_looking_stops_at_the_budget(model, open_bench, limit, looks):
    model.queue(*[f"search: fee {number}" for number in range(looks)], reply())
    narration = open_bench(**limit).overview("parcels").narration
    assert (len(narration.looked_at), narration.notice) == (looks, "")


def test_a_budget_below_one_request_calls_nothing(model, open_bench):
    assert "CODELOUPE_MAP_TOKENS" in open_bench(map_tokens=99).overview("parcels").narration.notice
    assert model.requests == []


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        (reply(role="wizard"), "nodes.0.role: Input should be 'gateway'"),
        (reply(flow_position="MIDDLE"), "nodes.0.flow_position: Input should be 'ENTRY_POINT'"),
        (reply(impacted_workflows=["Refunds"]), "'Refunds' is not a key workflow"),
        (reply(id="billing"), "'billing' is not one of the ids"),
        (reply(next=[{"action": "drill", "target": "billing"}]), "next.0.target"),
        (reply(next=[{"action": "read", "target": SERVICES}]), "a component allows only: drill"),
        (reply(name="<b>Parcels</b>"), "nodes.0.name"),
        (reply(name="storage"), "its own name"),
        ("It is a fine system.", "the reply"),
    ],
)
def test_a_bad_reply_gets_one_retry_with_its_errors(model, writing, bad, told):
    model.queue(bad, reply())
    assert component(writing.overview("parcels"), "Parcel handling")
    assert told in model.requests[1].messages[-1].text


@pytest.mark.parametrize("replies", [[reply(role="wizard")] * 2, [Failure(401)]], ids=len)
def test_after_a_failure_the_computed_layer_stands(model, writing, mapped, replies):
    model.queue(*replies)
    overview = writing.overview("parcels")
    assert overview.components == mapped.overview("parcels").components
    assert overview.narration.notice.endswith("The computed words stand.")
    assert len(model.requests) == len(replies)
    model.queue(reply())
    assert not writing.overview("parcels").narration.notice


def test_a_statement_that_the_code_does_not_show_is_removed(model, writing, mapped):
    model.queue(
        reply(
            headline="Parcel Service stores its parcels in `MongoCluster` [1].",
            business_context="It calls `charge_card` 17 times for each parcel [{}].",
            business_significance="It is the best part.",
        )
    )
    overview, computed = writing.overview("parcels"), mapped.overview("parcels")
    said = component(overview, "Parcel handling").semantics
    assert overview.headline == computed.headline
    assert said.business_context == component(computed, "Services").semantics.business_context
    assert len(overview.narration.removed) == 3


def test_the_scout_writes_a_deeper_layer_and_a_file_keeps_its_name(model, writing):
    file = f"{SERVICES}/pickups.py"
    nodes = [{"id": file, "name": "POST /{collect}", "role": "validator", "business_context": None}]
    model.queue(reply(), json.dumps({"nodes": nodes, "next": [{"action": "read", "target": file}]}))
    writing.overview("parcels")
    layer = writing.drill("parcels", [SERVICES])
    node = next(node for node in layer.nodes if node.id == file)
    assert (node.name, node.semantics.role) == ("pickups.py", "validator")
    assert layer.trail == ("Parcel handling",)
    assert [(each.action, each.target) for each in layer.narration.suggestions] == [("read", file)]


def test_words_are_kept_for_each_generation_and_model(model, open_bench, project):
    model.default = json.dumps({"nodes": [{"id": "tax.py", "name": "Levies"}]})
    bench = open_bench(tool_rounds=0)
    bench.ingest(write(project, {"tax.py": steps("tax")}))
    first = bench.overview("project")
    assert open_bench().overview("project") == first
    assert (first.components[0].name, len(model.requests)) == ("Levies", 1)
    open_bench(model="another").overview("project")
    assert len(model.requests) == 2
    bench.ingest(write(project, {"tax.py": steps("levy")}))
    bench.overview("project")
    assert len(model.requests) == 3
    bench.remove("project")
    with bench._app.store.database.transaction() as connection:
        assert connection.execute("SELECT count(*) FROM map_words").fetchone()[0] == 0


def test_a_description_in_the_background_can_be_stopped_and_tried_again(model, writing):
    maps = writing.maps
    model.queue(Fault.SILENCE, reply())
    maps.start_description(maps.layer("parcels"))
    assert model.hanging.wait(90)
    maps.stop_descriptions()
    until(lambda: maps.layer("parcels").narration)
    assert "The model was stopped." in maps.layer("parcels").narration.notice
    assert not maps.needs_description(maps.layer("parcels"))

    maps.forget_failures()
    maps.start_description(maps.layer("parcels"))
    until(lambda: maps.layer("parcels").narration)
    assert "Parcel handling" in maps.export("parcels", "markdown")
    assert len(model.requests) == 2


def test_the_summary_calls_no_model_and_marks_what_one_wrote(model, writing):
    assert "✦" not in writing.ask("Give me an overview of parcels").text
    assert model.requests == []
    model.queue(reply())
    writer = writing.overview("parcels").narration.model
    answer = writing.ask("Give me an overview of parcels")
    assert f"Words marked ✦ were written by `{writer}`." in answer.text
    assert answer.sentences[0].text == "Parcel Service runs the parcel lockers. ✦"
    assert answer.sentences[0].verdict == "unconfirmed" and answer.confidence < 1
