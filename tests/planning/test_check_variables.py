import os

import pytest

from codeloupe import CodeloupeError
from codeloupe.planning.checks.environment import environment
from codeloupe.planning.checks.process import run_command
from codeloupe.planning.checks.results import check_result
from codeloupe.planning.checks.variables import inherited, known_secrets
from codeloupe.settings import Settings, load_settings
from tests.planning.support import python


@pytest.fixture
def given(monkeypatch):
    def set_all(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return variables

    return set_all


def test_a_check_gets_the_toolchains_variables_and_no_others(given):
    wanted = given(JAVA_HOME="/jdk", GOFLAGS="-mod=mod", LC_TIME="C", CARGO_HOME="/cargo")
    others = given(DEPLOY_HANDLE="a", CARGO_REGISTRY_TOKEN="b", SSH_AUTH_SOCK="c", GOAUTH="d")
    variables = inherited(Settings())
    assert wanted.items() <= variables.items() and variables["PATH"] == os.environ["PATH"]
    assert variables.keys().isdisjoint(others)


@pytest.mark.parametrize(
    ("name", "value", "passed"),
    [
        ("HTTPS_PROXY", "http://ann:l@n/tern@proxy.invalid:3128", "http://proxy.invalid:3128"),
        ("HTTP_PROXY", "ann:lantern@proxy.invalid:3128", "proxy.invalid:3128"),
        ("GOPROXY", "https://a.invalid,https://t@b.invalid", "https://a.invalid,https://b.invalid"),
        ("PIP_INDEX_URL", "https://a.invalid/simple?token=lantern47", None),
        ("MAVEN_OPTS", "-Xmx2g -Dhttps.proxyPassword=lantern", None),
    ],
)
def test_an_allowed_variable_carries_no_credentials(given, name, value, passed):
    given(**{name: value})
    assert inherited(Settings()).get(name) == passed


def test_listed_variables_are_passed_but_their_secrets_stay_out_of_the_output(given, project):
    given(SHOP_MODE="trial", SHOP_PASSWORD="lantern", SHOP_COPY="our-own-key")
    settings = Settings(check_variables="OTHER, shop_*", api_key="our-own-key")
    command = python(
        "import os; print(*(os.getenv('SHOP_' + n) for n in ('MODE', 'PASSWORD', 'COPY')))"
    )
    finished = run_command(
        command, project, environment(project, [], None, settings), 60, lambda: None
    )
    result = check_result(command, finished, project, known_secrets(settings))
    assert finished.output.split() == ["trial", "lantern", "None"]
    assert result.output == "trial [masked] None"


def test_a_value_in_the_list_of_names_is_refused_and_not_repeated(home):
    with pytest.raises(CodeloupeError, match=r"CODELOUPE_CHECK_VARIABLES.*names only") as refusal:
        load_settings(home, {"check_variables": "DB_PASS=lantern"})
    assert "lantern" not in str(refusal.value)
