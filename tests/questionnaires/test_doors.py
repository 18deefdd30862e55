"""The whole job from the command line and over HTTP."""

from base64 import b64encode

from tests.cli.conftest import run  # noqa: F401
from tests.http.conftest import own_api  # noqa: F401
from tests.questionnaires.support import excel_form, sheet_of
from tests.support.processes import until

FORM = excel_form("Are backups encrypted?", "Do you hold indemnity insurance?")


def test_the_command_line(run, library, tmp_path):  # noqa: F811
    def questionnaire(*arguments):
        return run("questionnaire", *arguments)

    (file := tmp_path / "form.xlsx").write_bytes(FORM)
    assert "form.xlsx: 2 questions" in questionnaire("add", file).out
    columns = ("--answer", "C=choice", "--answer", "D=text")
    assert "C   choice" in questionnaire("columns", "form.xlsx", "Form", *columns).out
    assert "Q1  drafted" in questionnaire("draft", "form.xlsx", "-s", "ours").out
    assert "supported: Backups are" in questionnaire("show", "form.xlsx", "Q1").out
    approved = questionnaire("approve", "form.xlsx", "Q1", "--choice", "Y", "--json").json
    assert approved["approved"]["evidence"][0]["label"] == "security.md:3"

    filled = questionnaire("fill", "form.xlsx", "-o", output := tmp_path / "out.xlsx")
    assert "Not approved: 1 of 2 questions." in filled.err
    assert sheet_of(output.read_bytes())["C2"].value == "Y"
    assert questionnaire("fill", "form.xlsx", "-o", tmp_path / "out.pdf").code == 2
    assert "(drafted)" in questionnaire("withdraw", "form.xlsx", "Q1").out
    assert questionnaire("delete", "form.xlsx").code == 2
    assert questionnaire("delete", "form.xlsx", "--yes").code == 0
    assert questionnaire("show", "--json").json == []


def test_the_api(own_api, library):  # noqa: F811
    api, at = own_api(), "/questionnaires/Anhang ü.xlsx"
    body = {"file_name": "Anhang ü.xlsx", "content": b64encode(FORM).decode()}
    assert len(api.post("/questionnaires", json=body).json()["items"]) == 2
    assert api.post("/questionnaires", json=body | {"content": "a"}).status_code == 422
    assert api.post(f"{at}/columns", json={"table": "Other"}).status_code == 404

    assert api.post(f"{at}/drafting", json={"sources": ["ours"]}).json()["total"] == 2
    until(lambda: not api.get(f"{at}/drafting").json()["is_running"])
    assert [item["status"] for item in api.get(at).json()["items"]] == ["drafted", "no evidence"]
    approval = {"question": "Q2", "text": "=1+1", "choice": "No"}
    assert api.post(f"{at}/approvals", json=approval).json()["status"] == "approved"
    assert [cell.value for cell in sheet_of(api.get(f"{at}/file").content)[3]][2:] == ["No", "=1+1"]

    assert api.delete(f"{at}/approvals", params={"question": "Q2"}).json()["approved"] is None
    api.delete(at)
    assert api.get("/questionnaires").json() == []
