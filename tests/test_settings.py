import os
from pathlib import Path

import pytest

from codeloupe import CodeloupeError
from codeloupe.settings import Settings, adopt_env_file, load_settings, save_settings, variable
from tests.support.files import write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_environment_wins_over_the_home_file_however_that_was_saved(
    home, monkeypatch, encoding
):
    write(home, {".env": "CODELOUPE_PROVIDER=groq\r\nCODELOUPE_MODEL=saved\r\n".encode(encoding)})
    monkeypatch.setenv("CODELOUPE_MODEL", "from-shell")
    save_settings(home, {"groq_api_key": "a'b${c}"})
    settings = load_settings(home)

    assert (settings.provider, settings.model) == ("groq", "from-shell")
    assert settings.key_for(settings.provider) == "a'b${c}"
    assert "a'b" not in repr(settings)


def test_the_working_folders_file_is_never_read(home, project, monkeypatch):
    monkeypatch.chdir(write(project, {".env": "CODELOUPE_PROVIDER=openai"}))
    assert load_settings(home).provider == "none"


def test_a_key_alone_chooses_no_provider(home, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "key")
    settings = load_settings(home)
    assert (settings.provider, settings.unused_keys) == ("none", ("gemini",))


def test_a_bad_value_is_named_and_not_saved(home):
    home.mkdir()
    with pytest.raises(CodeloupeError, match="CODELOUPE_MAX_PAGES"):
        save_settings(home, {"max_pages": 0})
    assert load_settings(home).max_pages == 5000


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_saved_keys_are_private(home):
    home.mkdir()
    save_settings(home, {"groq_api_key": "key"})
    assert (home / ".env").stat().st_mode & 0o077 == 0


def test_the_file_beside_the_app_sets_only_our_variables(project, monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    adopt_env_file(write(project, {".env": "GROQ_API_KEY=key\nPATH=/elsewhere"}) / ".env")
    assert os.environ == {"GROQ_API_KEY": "key"}


def test_every_setting_is_documented():
    manual = (Path(__file__).parent.parent / "docs/settings.md").read_text(encoding="utf-8")
    assert [field for field in Settings.model_fields if f"`{variable(field)}`" not in manual] == []


def test_a_choice_may_be_written_in_any_case(home, monkeypatch):
    write(home, {".env": "CODELOUPE_RUNTIME=Sequential"})
    monkeypatch.setenv("CODELOUPE_PROVIDER", "GROQ ")
    settings = load_settings(home)
    assert (settings.provider, settings.runtime) == ("groq", "sequential")
