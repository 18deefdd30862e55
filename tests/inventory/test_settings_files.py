from tests.inventory.support import inventory_of, named


def defaults(inventory, kind):
    return {n: "secret" if s.is_secret else s.default for n, s in named(inventory, kind).items()}


def test_spring_gives_defaults_apart_from_profiles_and_hides_secrets():
    inventory = inventory_of("""
=== src/main/resources/application.yml
desk:
  url: ${DESK_URL:http://${DESK_HOST:localhost}/a}
  days: [7, 14]
  version: @project.version@
  password: "\\${DESK_LOGIN:sesame}"
---
spring.config.activate.on-profile: prod
desk.url: https://desk
desk.strict: true
=== src/main/resources/application-mysql.properties
# desk.off=1
desk.days = 3,\\
   4
desk.motto : ${desk.url}
=== compose.yml
services:
  desk:
    image: desk
    environment: [DESK_STRICT=false]
""")
    assert defaults(inventory, "variable") == {
        "DESK_URL": "http://${DESK_HOST:localhost}/a",
        "DESK_HOST": "localhost",
        "DESK_LOGIN": "secret",
        "DESK_STRICT": "false",
    }
    settings = named(inventory, "setting")
    assert (settings["desk.days"].default, settings["desk.strict"].default) == ("7, 14", None)
    assert [use.line for use in settings["desk.strict"].set_at] == [4, 9]
    assert [use.line for use in settings["desk.url"].reads] == [4]
    contexts = {name: item.context for name, item in named(inventory, "variable").items()}
    assert (contexts["DESK_URL"], contexts["DESK_STRICT"]) == ("application", "deployment")
    assert "sesame" not in repr(inventory)


def test_appsettings_may_have_comments():
    inventory = inventory_of("""
=== Web/appsettings.json
{
\t// where to look
\t"Desk": {"Url": "http://desk/", "Retries": 3,},
\t"ConnectionStrings": {"Main": "Server=db;User Id=sa;Password=Xk29vLq8Zp41"}
}
=== Web/appsettings.Development.json
{"Desk": {"Retries": 0}}
""")
    assert defaults(inventory, "setting") == {
        "Desk:Url": "http://desk/",
        "Desk:Retries": "3",
        "ConnectionStrings:Main": "secret",
    }
    assert named(inventory, "setting")["Desk:Url"].start_line == 3


def test_deployment_files_set_and_read_variables():
    inventory = inventory_of("""
=== .env.example
# the port

export PORT="8000"  # usual
=== .env
REAL=anything
=== Dockerfile
FROM python
ENV MODE=fast \\
    # a comment
    GREETING="good day"
ENV OLD one two
=== compose.yaml
x-shared: &shared
  LEVEL: ${LOG_LEVEL:-info}
services:
  web:
    build: .
    environment:
      <<: *shared
      MODE: slow
      PRICE: $$NOT_READ
      DB_PASSWORD: ${DB:-sesame}
=== chart/templates/web.yaml
kind: Deployment
metadata:
  {{- include "labels" . }}
spec:
  containers:
    - env:
        - name: REGION
          value: {{ .Values.region }}
---
kind: Secret
stringData: {HANDSHAKE: sesame}
=== .github/workflows/ci.yml
jobs:
  test:
    environment: {name: staging}
    env: {SHARDS: 4}
=== scripts/start.sh
LOCAL=1
export WORKERS=2
serve "${BIND:-all}" $LOCAL $HOME
""")
    assert defaults(inventory, "variable") == {
        "PORT": "8000",
        "GREETING": "good day",
        "OLD": "one two",
        "LOG_LEVEL": "info",
        "SHARDS": "4",
        "WORKERS": "2",
        "BIND": "all",
        **dict.fromkeys(["REAL", "MODE", "LEVEL", "PRICE", "REGION"]),
        **dict.fromkeys(["DB", "DB_PASSWORD", "HANDSHAKE"], "secret"),
    }
    variables = named(inventory, "variable")
    assert {each.context for each in variables.values()} == {"deployment"}
    assert (variables["PORT"].start_line, len(variables["MODE"].set_at)) == (3, 2)
    assert inventory.is_whole


def test_an_application_reads_variables_in_its_configuration():
    inventory = inventory_of("""
=== config/database.yml
pool: <%= ENV.fetch("THREADS") { 5 } %>
# host: <%= ENV["UNUSED"] %>
=== config/packages/mailer.yaml
from: '%env(string:MAIL_FROM)%'
port: ${MAIL_PORT:-25}
""")
    assert defaults(inventory, "variable") == {"THREADS": "5", "MAIL_FROM": None, "MAIL_PORT": "25"}
    assert {each.context for each in inventory} == {"application"}


def test_a_file_that_does_not_parse_or_never_ends_costs_only_itself():
    doubling = "".join(f"k{n + 1}: &k{n + 1} {{a: *k{n}, b: *k{n}}}\n" for n in range(40))
    inventory = inventory_of(f"""
=== compose.yml
services: {{web: [
=== a/compose.yml
{"[" * 5000}
=== b/compose.yml
k0: &k0 $SEED
{doubling}services: &loop {{web: {{image: a, again: *loop}}}}
=== pom.xml
<!DOCTYPE p [<!ENTITY a "b">]><project>&a;</project>
=== package.json
["no", "object"]
""")
    assert list(named(inventory, "variable")) == ["SEED"]
    assert {gap.path for gap in inventory.gaps} == {"compose.yml", "a/compose.yml", "pom.xml"}
