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


LOCAL = {"provider": "openai", "model": "small", "base_url": "http://127.0.0.1:1/v1"}


def chosen(home):
    settings = load_settings(home)
    return {field: getattr(settings, field) for field in LOCAL}


def test_each_provider_keeps_its_own_models_and_address(home):
    home.mkdir()
    save_settings(home, LOCAL | {"plan_model": "large"})
    save_settings(home, {"provider": "none"})
    assert chosen(home) == LOCAL | {"provider": "none"}

    save_settings(home, {"provider": "groq"})
    assert chosen(home) == {"provider": "groq", "model": "", "base_url": ""}
    assert load_settings(home).plan_model == ""

    save_settings(home, {"model": "hosted"})
    save_settings(home, {"provider": "openai"})
    assert (chosen(home), load_settings(home).plan_model) == (LOCAL, "large")
    assert load_settings(home, {"provider": "groq"}).model == "hosted"


def test_a_provider_from_the_environment_does_not_take_anothers_address(home, monkeypatch):
    home.mkdir()
    save_settings(home, LOCAL)
    with monkeypatch.context() as shell:
        shell.setenv("CODELOUPE_PROVIDER", "groq")
        save_settings(home, {"model": "hosted"})
        assert chosen(home) == {"provider": "groq", "model": "hosted", "base_url": ""}
    assert chosen(home) == LOCAL


def test_an_address_that_was_left_with_no_provider_is_not_given_a_vendors_key(home):
    write(home, {".env": f"CODELOUPE_PROVIDER=none\nCODELOUPE_BASE_URL={LOCAL['base_url']}"})
    assert load_settings(home, {"provider": "gemini"}).base_url == ""
    assert load_settings(home, {"provider": "openai"}).base_url == LOCAL["base_url"]
