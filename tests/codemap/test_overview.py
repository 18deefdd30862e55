import json
import os
import subprocess
import sys

import pytest

from codeloupe import CodeloupeError
from tests.codemap.support import FLAT, MONOREPO, SLOGAN, component, steps
from tests.support.files import write

SOURCES = ["parcels", "flat", "monorepo"]


def as_read(bench, place):
    return bench.read(place.source, place.path, place.start_line, place.end_line).text.rstrip("\n")


def test_a_service_is_mapped_by_its_own_folders_and_words(mapped):
    overview = mapped.overview("parcels")
    assert overview.headline == "Parcel Service runs the parcel lockers of Tarnwick Lockers."
    assert overview.layer_order == ("Clients", "Back end", "Data stores", "Outside services")
    assert {c.name: (c.layer, c.semantics.role) for c in overview.components} == {
        "API": ("Back end", "gateway"),
        "Client": ("Clients", "adapter"),
        "Command line": ("Back end", "gateway"),
        "Services": ("Back end", "processor"),
        "Storage": ("Back end", "repository"),
        "Messaging": ("Back end", "sink"),
        "Domain": ("Back end", None),
        "Database": ("Data stores", "repository"),
        "Mail server": ("Outside services", "sink"),
    }
    storage = component(overview, "Storage")
    assert storage.objective == "Keeps lockers, parcels, couriers and the audit log in SQLite."
    assert (storage.confidence, storage.semantics.flow_position) == ("high", "STORAGE")
    assert "ParcelRepository" in [symbol.name for symbol in storage.landmarks]
    assert "Services" in storage.semantics.business_significance


def test_risk_comes_with_its_facts(mapped):
    overview = mapped.overview("parcels")
    services = component(overview, "Services").semantics
    assert services.risk == "CRITICAL"
    assert "6 of 6 key workflows can reach it." in services.risk_facts
    assert component(overview, "Command line").semantics.risk == "LOW"


@pytest.mark.parametrize(("source", "files"), [("flat", FLAT), ("monorepo", MONOREPO)])
def test_every_file_is_in_one_component_or_left_out_with_a_reason(mapped, source, files):
    overview = mapped.overview(source)
    placed = [path for each in overview.components for path in each.files]
    assert sorted(placed + [file.path for file in overview.deprioritised]) == sorted(files)
    assert 5 <= len(overview.components) <= 12


def test_each_reason_for_leaving_a_file_out(mapped):
    reasons = {f.path.rpartition("/")[2]: f.reason for f in mapped.overview("flat").deprioritised}
    assert {
        "test_engine.py": "tests",
        "first.py": "examples",
        "schema_pb.py": "generated",
        "release.py": "build tooling",
        "chart.min.js": "not indexed: minified bundle",
    }.items() <= reasons.items()


def test_files_of_one_kind_in_a_flat_package_are_one_component(mapped):
    overview = mapped.overview("flat")
    assert overview.headline == "Ledger is a book-keeping library."
    assert overview.layer_order == ("Interface", "Core", "Supporting")
    exporters = component(overview, "Exporter")
    assert sum(path.endswith("_exporter.py") for path in exporters.files) == 4
    assert exporters.objective.startswith("4 kinds of `Exporter`")


def test_a_monorepo_is_mapped_by_its_packages(mapped):
    overview = mapped.overview("monorepo")
    objectives = {each.name: each.objective for each in overview.components}
    assert sorted(objectives) == ["Checkout", "Money", "Pricing", "Shipping", "Stock"]
    assert objectives["Pricing"] == "Works out prices and discounts."
    assert overview.headline == f"{SLOGAN}."
    assert SLOGAN not in objectives["Money"]
    assert ("packages/checkout", "packages/pricing", "calls pricingTotal") in [
        (arrow.source, arrow.target, arrow.label) for arrow in overview.business_flow
    ]
    assert {f.reason for f in overview.deprioritised if f.path.endswith(".js")} == {"generated"}


def test_what_cannot_be_inferred_is_left_unknown(mapped):
    overview = mapped.overview("flat")
    said = component(overview, "Zzz").semantics
    assert (said.role, said.flow_position, said.business_significance) == (None, None, "")
    assert "new instance" not in component(overview, "Engine").semantics.business_context


@pytest.mark.parametrize("source", SOURCES)
def test_every_arrow_carries_lines_of_its_source_that_reach_its_target(mapped, source):
    overview = mapped.overview(source)
    owner = {path: each.id for each in overview.components for path in each.files}
    assert overview.business_flow
    for arrow in overview.business_flow:
        named = arrow.label.split()[1].rstrip(",").rpartition(".")[2]
        assert arrow.source != arrow.target in [each.id for each in overview.components]
        assert {owner[place.path] for place in arrow.evidence} == {arrow.source}
        if arrow.label.startswith(("calls", "creates", "extends", "imports")):
            assert named in arrow.evidence[0].text
        assert all(as_read(mapped, place) == place.text for place in arrow.evidence)


@pytest.mark.parametrize("source", SOURCES)
def test_a_workflow_is_a_real_chain_of_calls(mapped, source):
    calls = {(c.caller, c.callee, c.line, c.possible) for c in mapped.calls(source, possible=True)}
    workflows = mapped.overview(source).key_workflows
    assert workflows
    for workflow in workflows:
        for caller, step in zip(workflow.steps, workflow.steps[1:], strict=False):
            assert (caller.id, step.id, step.evidence.start_line, step.possible) in calls


def test_a_workflow_starts_at_an_entry_point_and_names_the_branches_it_passes(mapped):
    workflow = mapped.overview("flat").key_workflows[0]
    _, run, dispatch, *_ = workflow.steps
    assert workflow.name == "Command ledger"
    assert workflow.steps[0].evidence.text == 'ledger = "ledger.cli:main"'
    assert [step.name for step in workflow.steps] == [
        "main", "Engine.run", "Engine.dispatch", "Engine.process", "save_entry",
    ]  # fmt: skip
    assert workflow.description == run.description == "Post one entry, and give back its `Receipt`."
    flow = [arrow.label for arrow in mapped.overview("flat").business_flow]
    assert {"calls Engine.run", "calls save_entry"} <= set(flow)
    assert run.calls == ("Engine.dispatch",)
    assert dispatch.calls == ("check_balance", "Engine.process")


def test_commands_are_cited_and_only_those_that_apply_to_the_source(mapped):
    found = [
        (each.purpose, each.command, each.evidence.label.removeprefix("ledger-1.0/"), each.implied)
        for each in mapped.overview("flat").commands
    ]
    assert found == [
        ("build", "pip install .", "pyproject.toml:1", True),
        ("run", "ledger", "pyproject.toml:5", False),
        ("test", "pytest", "tests/test_engine.py:1", True),
    ]
    commands = mapped.overview("monorepo").commands
    assert [each.command for each in commands] == ["npm run build", "npm run test"]


def test_the_map_is_the_same_in_another_process(mapped, with_maps, home):
    script = (
        "import sys, codeloupe\nbench = codeloupe.Workbench(sys.argv[1])\n"
        "for source in sys.argv[2:]: print(ascii(bench.overview(source)))"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script, home, *SOURCES],
        env=os.environ | {"PYTHONHASHSEED": "7"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert printed.stdout.splitlines() == [ascii(mapped.overview(name)) for name in SOURCES]


def test_the_summary_cites_every_sentence(mapped):
    sentences = mapped._app.maps.summary("parcels").sentences
    texts = [sentence.text for sentence in sentences]
    assert texts[0] == mapped.overview("parcels").headline
    assert any(text.startswith("**Storage** (`parcel_service/storage/`): Keeps") for text in texts)
    assert any("runs `collect_parcel`, then `PickupService.collect`" in text for text in texts)
    assert all(sentence.citations for sentence in sentences)


def test_history_and_updates(bench, project):
    def commit(author, files):
        write(project, files)
        identity = ["-c", f"user.name={author}", "-c", "user.email=a@example.org"]
        for command in (["add", "."], ["commit", "-qm", "Change", "--date=2024-03-05T12:00:00Z"]):
            subprocess.run(["git", *identity, *command], cwd=project, check=True)

    subprocess.run(["git", "init", "-q"], cwd=project, check=True)
    commit("Zoë", {"façade.py": steps("a"), "tax.py": steps("b")})
    commit("Ann", {"façade.py": steps("c")})
    commit("Ann", {"façade.py": steps("d")})
    bench.ingest(project)
    overview = bench.overview("project")
    busy = next(each.history for each in overview.components if each.files == ["façade.py"])
    assert (busy.commits, busy.last_changed) == (3, "2024-03-05")
    assert busy.authors == (("Ann", 2), ("Zoë", 1))
    assert component(overview, "Tax").history.authors == (("Zoë", 1),)

    commit("Ann", {"refunds.py": steps("e")})
    bench.ingest(project)
    assert component(bench.overview("project"), "Refunds").history.commits == 1


def test_with_no_repository_the_map_says_that_it_has_no_history(mapped):
    overview = mapped.overview("monorepo")
    assert overview.history_note.startswith("No history")
    assert {each.history for each in overview.components} == {None}


def test_many_folders_still_make_at_most_twelve_components(bench, project):
    names = [first + second for first in ("alder", "birch", "cedar") for second in "abcdefghij"]
    files = {f"{name[::-1]}/work.py": steps(name) for name in names}
    bench.ingest(write(project, files))
    components = bench.overview("project").components
    assert 5 <= len(components) <= 12
    assert sorted(path for each in components for path in each.files) == sorted(files)
    assert len({each.name for each in components}) == len(components)


def test_one_script_is_a_map_and_documents_are_not(bench, project):
    write(project, {"hello.py": "print('hello')\n", "notes.md": "# Notes\n\nNothing to run.\n"})
    bench.ingest(project / "hello.py", "script")
    [only] = bench.overview("script").components
    assert bench.drill("script", [only.id]).code.text == "print('hello')"
    bench.ingest(project / "notes.md", "notes")
    with pytest.raises(CodeloupeError, match="notes has no source code to map"):
        bench.overview("notes")
    with pytest.raises(CodeloupeError, match="nowhere"):
        bench.overview("nowhere")


@pytest.mark.parametrize("name", ["tidebook", "tide-book", "tide_book"])
def test_with_no_readme_the_package_of_the_projects_name_gives_the_headline(bench, project, name):
    package = name.replace("-", "_")
    files = {
        "pyproject.toml": f'[project]\nname = "{name}"\n',
        f"{package}/__init__.py": '"""Keeps the times of the tides."""\n' + steps("tide"),
        "server/views.py": steps("view"),
    }
    bench.ingest(write(project, files))
    assert bench.overview("project").headline == "Keeps the times of the tides."


def test_a_definition_in_a_notebook_is_shown_with_its_own_lines(bench, project):
    code = "def load_tides():\n    return []"
    cells = [("markdown", "# Tides\n\nA study."), ("code", "import csv\n"), ("code", code)]
    notebook = {"cells": [{"cell_type": kind, "source": text} for kind, text in cells]}
    bench.ingest(write(project, {"study.ipynb": json.dumps(notebook)}))
    [study] = bench.overview("project").components
    shown = bench.drill("project", [study.id, "study.ipynb::load_tides"]).code
    assert shown.text == code
    assert bench.read("project", shown.path, shown.start_line, shown.end_line).text == code
