import os
import subprocess
import sys
from pathlib import Path

import agent
import rag_engine
from scripts import run
from tests.support.files import write

ROOT = Path(__file__).parent.parent
FEES = 'def late_fee(days):\n    """Charge for each overdue day → \x1b[31m."""\n'


def shell(script, *arguments, **environment):
    command = [sys.executable, ROOT / script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_ingest_search_and_ask_from_a_shell(project):
    ingested = shell("rag_engine.py", "ingest", write(project, {"fees.py": FEES, ".env": "A=1"}))
    assert (ingested.returncode, ingested.stderr) == (0, "")
    assert "project: 1 indexed" in ingested.stdout
    assert "skipped .env: secret" in ingested.stdout

    found = shell("rag_engine.py", "search", "overdue", PYTHONIOENCODING="ascii")
    assert found.stdout.startswith("fees.py:1-2")
    assert "\x1b" not in found.stdout

    asked = shell("agent.py", "What is charged when overdue?", GROQ_API_KEY="key")
    assert "[fees.py:1-2]" in asked.stdout
    assert "CODELOUPE_PROVIDER=groq" in asked.stderr


def test_a_user_error_is_one_line_with_no_traceback(project):
    failed = shell("rag_engine.py", "ingest", project / "nowhere")
    assert (failed.returncode, failed.stdout, failed.stderr.count("\n")) == (1, "", 1)


def test_their_functions_can_be_imported(project):
    assert rag_engine.ingest(write(project, {"fees.py": FEES})).indexed == ("fees.py",)
    assert rag_engine.search("overdue")[0].path == "fees.py"
    assert agent.ask("What does late_fee do?").citations[0].path == "fees.py"


def test_the_run_script_installs_only_when_its_inputs_change(project, monkeypatch):
    installs = []
    write(project, {"requirements.txt": "a==1", "pyproject.toml": "", ".venv/python": ""})
    monkeypatch.setattr(run, "ROOT", project)
    monkeypatch.setattr(run, "VENV", project / ".venv")
    monkeypatch.setattr(run, "PYTHON", project / ".venv/python")
    monkeypatch.setattr(run.venv, "create", lambda *_, **__: None)
    monkeypatch.setattr(run.subprocess, "call", lambda command, cwd: installs.append(command[-1]))

    run.install_if_changed()
    run.install_if_changed()
    assert installs == ["requirements.txt", "."]
    write(project, {"requirements.txt": "a==2"})
    run.install_if_changed()
    assert len(installs) == 4
