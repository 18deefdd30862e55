"""The manual's examples run as they are written, and its links lead somewhere.

A page's examples run in order, in a checkout of the sample service, with the samples loaded.
GitHub and the language model are loopback stand-ins. A Python block with a title is a source file,
and is not run.
"""

import ast
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from codeloupe import Workbench
from codeloupe.ingestion.samples import LIBRARY, sample_folders
from codeloupe.interfaces.cli import main
from tests.http.conftest import own_api  # noqa: F401
from tests.planning.support import block, draft, steps
from tests.support.files import write
from tests.support.git_server import commit, git, serve_repositories
from tests.support.processes import events, until

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
SHELLS = ("", "sh", "bash")
COMMAND = re.compile(r"(?:(?P<input>git .*) \| )?(?:\.venv/bin/)?codeloupe(?P<arguments>(?: .*)?)")
APP = "localhost:8501"
FEES = "parcel_service/domain/fees.py"
SESSIONS = 'def sign_session(cookie):\n    """Sessions are signed with the secret key."""\n'


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page, *languages):
    return [t.content for t in tokens(page) if t.type == "fence" and t.info in languages]


def shell_lines(page):
    return "".join(blocks(page, *SHELLS)).replace("\\\n", "").splitlines()


def each(pages):
    return pytest.mark.parametrize("page", list(pages), ids=lambda page: page.name)


@pytest.fixture(scope="module")
def github(tmp_path_factory):
    """Turns an example's GitHub addresses into the stand-in's, and admits no other."""
    folder = tmp_path_factory.mktemp("github")
    commit(folder / "pallets/flask", {"sessions.py": SESSIONS})

    def redirected(example):
        assert "://" not in example.replace("https://github.com/", ""), "It needs a stand-in"
        return example.replace("https://github.com/", f"http://{address}/")

    with serve_repositories(folder) as address:
        yield redirected


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("CODELOUPE_EMBEDDINGS", "false")
        with Workbench(folder := tmp_path_factory.mktemp("loaded")) as bench:
            for sample in sample_folders():
                bench.ingest(sample)
    return folder


@pytest.fixture
def checkout(loaded, home, project, monkeypatch):
    """The working folder, with the files that the examples name and an uncommitted change."""
    shutil.copytree(loaded, home)
    shutil.copytree(LIBRARY / "parcel-service", project, dirs_exist_ok=True)
    fees = (project / FEES).read_text(encoding="utf-8")
    commit(project, {FEES: fees.replace("max(0, ", "max(1, ")})
    golden = ROOT / "docs/evaluation.md"
    files = {
        FEES: fees,
        "golden.csv": blocks(golden, "csv")[0],
        "golden.jsonl": blocks(golden, "json")[0],
        "docs/design.md": f"`DAILY_STORAGE_FEE_CENTS` is 150 ({FEES}:9).\n",
        "docs/spec.pdf": next(LIBRARY.glob("parcel-spec/*.pdf")).read_bytes(),
        "tender/rfp.pdf": next(LIBRARY.glob("rfp/*.pdf")).read_bytes(),
        ".git/info/exclude": "golden.*\ndocs/\ntender/\nsample_repos/\n",
    }
    write(project, files)
    shutil.copytree(LIBRARY / "parcel-service", project / "sample_repos/library/parcel-service")
    monkeypatch.setenv("CODELOUPE_EMBEDDINGS", "false")
    monkeypatch.chdir(project)
    return project


def run_python(example, names):
    """A comment after a bare value says what that value is."""
    for statement in ast.parse(example).body:
        if isinstance(statement, ast.Expr) and not isinstance(statement.value, ast.Call):
            said = example.splitlines()[statement.lineno - 1].partition("  # ")[2]
            assert str(eval(ast.unparse(statement), names)) == said
        else:
            exec(ast.unparse(statement), names)


@each(page for page in PAGES if blocks(page, "python"))
def test_python_examples_run(page, checkout, github, open_bench, request, monkeypatch, capsys):
    examples = blocks(page, "python")
    writes_code = any(".implement(" in example for example in examples)
    if writes_code:
        monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        charge = "started_days * DAILY_STORAGE_FEE_CENTS"
        request.getfixturevalue("model").queue(
            draft(questions=["Does the cap apply to past fees?"]),
            "DONE",
            steps({"files": [FEES]}),
            block(FEES, charge, f"min(500, {charge})"),
        )
    names = {"bench": open_bench()}
    for example in examples:
        run_python(github(example), names)
        assert capsys.readouterr().out or "print(" not in example, example
    if writes_code:
        assert (names["change"].status, names["change"].checks[0].status) == ("done", "passed")
        git(checkout, "apply", "change.patch")
    if "run" in names:
        assert names["run"].failed == 0


@each(page for page in PAGES if any(map(COMMAND.fullmatch, shell_lines(page))))
def test_commands_run(page, checkout, github, monkeypatch, capsys):
    served = []
    monkeypatch.setattr("streamlit.web.cli.main", served.append)  # it must listen nowhere
    for line in shell_lines(page):
        if name := re.match(r"export (CODELOUPE_API_\w+)=", line):
            monkeypatch.setenv(name[1], output_of(f"{line}; printenv {name[1]}").decode().strip())
        elif command := COMMAND.fullmatch(line):
            arguments = shlex.split(github(command["arguments"]), comments=True)
            piped = output_of(command["input"]) if command["input"] else b""
            monkeypatch.setattr(sys, "argv", ["codeloupe", *arguments])
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
            with pytest.raises(SystemExit) as ended:
                main()
            out, errors = capsys.readouterr()
            assert ended.value.code == 0, f"{line}\n{errors}"
            assert out or served, line
            os.chdir(checkout)  # the app leaves it


def output_of(line):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.check_output(line, shell=True, env=os.environ | {"PATH": path})


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_requests_to_the_api_are_answered(own_api, github):  # noqa: F811
    api, lines = own_api(), shell_lines(ROOT / "docs/api.md")
    start, status, chat = (line for line in lines if line.startswith("curl "))

    def reply(line):
        assert APP in line
        return output_of(github(line).replace(APP, api.url) + " -sSf --noproxy '*'").decode()

    status = status.replace("JOB_ID", json.loads(reply(start))["job_id"])
    assert until(lambda: json.loads(reply(status))["status"].replace("processing", "")) == "ready"
    kind, answer = list(events(reply(chat).splitlines()))[-1]
    assert (kind, answer["status"]) == ("done", "answered")


@each(PAGES)
def test_relative_links_lead_to_a_file_and_a_heading(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    links = [urlsplit(link) for c in inline if (link := c.attrGet("href") or c.attrGet("src"))]
    for link in (link for link in links if not link.scheme):
        target = page.parent / unquote(link.path) if link.path else page
        assert target.exists(), link.geturl()
        assert not link.fragment or link.fragment in anchors(target), link.geturl()


def anchors(page):
    """As GitHub makes them."""
    titles = (text.content for t, text in pairwise(tokens(page)) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}
