import re
import tomllib
from pathlib import Path

from codeloupe.answering.conversations import ConversationStore
from codeloupe.errors import StorageError
from codeloupe.interfaces.ui import MAIN_SCRIPT
from codeloupe.interfaces.ui.session import workbench
from codeloupe.settings import load_settings
from tests.support.files import pdf, write
from tests.ui.headless import press, shown


def field(app, label):
    return next(box for box in app.text_input if box.label == label)


def finish(app):
    workbench().ingestion.wait()
    return app.run()


def test_both_launchers_listen_on_loopback_and_send_nothing():
    beside_app = (Path(__file__).parents[2] / ".streamlit/config.toml").read_text()
    assert beside_app == (MAIN_SCRIPT.parent / ".streamlit/config.toml").read_text()
    config = tomllib.loads(beside_app)
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False


def test_a_bad_location_is_explained(open_page):
    app = open_page("sources")
    field(app, "Folder, file or git URL").set_value("nowhere")
    press(app, "Ingest")
    assert "no folder or file" in app.error[0].value


def test_a_changed_folder_is_shown_and_updated(bench, project, open_page):
    bench.ingest(write(project, {"a.py": "a = 1"}))
    write(project, {"b.py": "b = 1"})
    app = open_page("sources")
    workbench()._app.changes.join()
    assert "Changed since it was indexed" in app.run().warning[0].value

    press(app, "Update")
    assert not finish(app).warning
    assert bench.sources()[0].files == 2


def test_skipped_files_can_be_included_and_unlocked(bench, project, open_page):
    bench.ingest(write(project, {".env": "A=1", "bid.pdf": pdf("The price.", password="sesame")}))
    app = open_page("sources")
    assert list(app.dataframe[0].value["Path"]) == [".env", "bid.pdf"]

    app.multiselect[0].select(".env").run()
    press(app, "Include")
    field(finish(app), "Password").set_value("sesame")
    press(app, "Unlock")
    finish(app)
    assert bench.sources()[0].files == 2


def test_removal_asks_first(bench, project, open_page):
    bench.ingest(write(project, {"a.py": "a = 1"}))
    app = open_page("sources")
    press(app, "Remove")
    assert len(bench.sources()) == 1
    press(app, "Remove and erase")
    assert bench.sources() == []


def test_a_provider_is_tested_and_saved(open_page, server, home):
    app = open_page("settings")
    app.selectbox[0].select("openai").run()
    field(app, "Model").set_value("small")
    field(app, "Address").set_value(server.environment("openai")["CODELOUPE_BASE_URL"])
    field(app, "API key").set_value("sk-typed")
    server.queue("OK")
    press(app, "Test the connection")
    assert app.success and load_settings(home).provider == "none"

    press(app, "Save")
    saved = load_settings(home)
    assert (saved.provider, saved.model, saved.key_for(saved.provider)) == (
        "openai",
        "small",
        "sk-typed",
    )


def test_settings_names_the_chroma_server_and_saves_a_limit(open_page, home, monkeypatch):
    monkeypatch.setenv("CODELOUPE_CHROMA_URL", "http://chroma.invalid:8000")
    app = open_page("settings")
    assert "The Chroma server at http://chroma.invalid:8000 gets vectors" in shown(app)
    next(box for box in app.number_input if box.label.startswith("Memory")).set_value(512.0)
    press(app, "Save reading and limits")
    assert load_settings(home).worker_mb == 512


def test_saving_the_tasks_changes_the_judge_only_if_that_is_chosen(default_judge, open_page, home):
    app = press(open_page("settings"), "Save the tasks")
    assert load_settings(home).judge is None
    next(box for box in app.selectbox if box.label == "The judge reads").select("Nothing")
    press(app, "Save the tasks")
    assert load_settings(home).judge is False


def test_a_key_that_is_found_is_offered_in_one_click(open_page, home, monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", "key")
    press(open_page("settings"), "Use Groq")
    assert load_settings(home).provider == "groq"


def test_a_models_answer_shows_its_verdicts_and_budget(with_samples, model, open_page):
    model.queue(*["`sign_payload` signs a webhook body [1]. It is hourly [42]."] * 2)
    app = open_page("ask")
    press(app, r"How are webhooks signed\?")

    assert "1 sentence was removed" in app.warning[0].value
    captions = " ".join(caption.value for caption in app.caption)
    assert "200 in and 40 out" in captions
    assert 'removed">It is hourly.' in shown(app) and "which does not exist" in shown(app)


def test_a_citation_shows_what_was_cited_after_the_file_changes(bench, project, open_page):
    bench.ingest(write(project, {"a.py": "def late_fee():\n    return 25\n"}))
    app = open_page("ask")
    app.chat_input[0].set_value("What does late_fee do?").run()
    bench.ingest(write(project, {"a.py": "gone = 1\n"}))

    press(app, "`a.py:1-2`")
    assert "has changed since" in app.info[0].value


def test_an_answer_that_was_not_stored_keeps_its_place(bench, project, open_page, monkeypatch):
    def refuse(*_):
        raise StorageError("The disk is full.")

    bench.ingest(write(project, {"a.py": "def late_fee():\n    return 25\n"}))
    app = open_page("ask")
    questions = ["What does late_fee do?", "Who calls late_fee?", "Where is late_fee?"]
    with monkeypatch.context() as full_disk:
        full_disk.setattr(ConversationStore, "add", refuse)
        for question in questions[:2]:
            app.chat_input[0].set_value(question).run()
    app.chat_input[0].set_value(questions[2]).run()

    assert re.findall(r'"plain ">([^<]+\?)<', shown(app.run())) == questions


def test_a_cached_answer_is_labelled_and_can_be_asked_afresh(model, bench, project, open_page):
    model.default = "`feed` feeds the quokka [1]."
    bench.ingest(write(project, {"a.py": 'def feed():\n    """Feeds the quokka."""\n'}))
    app = open_page("ask")
    for _ in range(2):
        app.chat_input[0].set_value("What feeds the quokka?").run()
    assert len(model.requests) == 1
    press(app, "Ask afresh")
    assert len(model.requests) == 2
    assert open_page("settings").dataframe[0].value["Requests"].tolist() == [2]
