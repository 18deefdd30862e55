import pytest

from tests.inventory.support import inventory_of, named

PACKAGE = """
=== package.json
{"workspaces": ["web"]}
=== web/package.json
{
  "scripts": {"pretest": "tsc", "test": "vitest", "db:push": "prisma migrate deploy"},
  "dependencies": {"@ui/kit": "^2.0.0"}
}
"""
LOCKS = {
    "npm": """package-lock.json
{"packages": {"node_modules/@ui/kit": {"version": "1.0.0"},
 "web/node_modules/@ui/kit": {"version": "2.4.1"}}}""",
    "yarn": """yarn.lock
"@ui/kit@^1":
  version "1.0.0"

"@ui/kit@npm:^2.0.0, @ui/kit@npm:^2.1":
  version: 2.4.1""",
    "pnpm": """pnpm-lock.yaml
importers:
  web:
    dependencies:
      '@ui/kit': {specifier: ^2.0.0, version: 2.4.1(react@19.0.0)}
packages: {}""",
    "bun": """bun.lock
{
  "packages": {
    "@ui/kit": ["@ui/kit@2.4.1", "", {}],
  },
}""",
}


def purposes(text):
    return {name: each.purpose for name, each in named(inventory_of(text), "command").items()}


@pytest.mark.parametrize("tool", LOCKS)
def test_the_lock_file_chooses_the_package_manager_and_the_version(tool):
    text = f"{PACKAGE}=== {LOCKS[tool]}\n"
    assert purposes(text) == {
        f"{tool} install": "install",
        f"cd web && {tool} run test": "test",
        f"cd web && {tool} run db:push": "migrate",
    }
    [kit] = named(inventory_of(text), "dependency").values()
    assert (kit.wanted, kit.version, kit.label) == ("^2.0.0", "2.4.1", "web/package.json:3")


MANIFESTS = {
    "uv": (
        """pyproject.toml
[project]
description = "rich dependencies"
dependencies = [
  "Rich_Text[all]>=13,<14; python_version > '3'",
]
[dependency-groups]
dev = ["pytest", {include-group = "lint"}]
=== uv.lock
[[package]]
name = "rich-text"
version = "13.7"
""",
        [("Rich_Text", ">=13,<14", "13.7", False, 4), ("pytest", "", "", True, 7)],
    ),
    "poetry": (
        """pyproject.toml
[tool.poetry.dependencies]
python = "^3.11"
flask = {version = "^3", extras = ["async"]}
[tool.poetry.group.test.dependencies]
pytest = "^8"
""",
        [("flask", "^3", "", False, 3), ("pytest", "^8", "", True, 5)],
    ),
    "pip": (
        """requirements.in
-r base.in
flask>=3  # the server
=== requirements.txt
flask==3.0.1 \\
    --hash=sha256:00
jinja2==3.1
=== requirements/dev.txt
pytest==8.0
=== setup.py
NEEDS = ["click>=8"]
setup(install_requires=NEEDS)
""",
        [
            ("flask", ">=3", "3.0.1", False, 2),
            ("pytest", "==8.0", "8.0", True, 1),
            ("click", ">=8", "", False, 1),
        ],
    ),
    "maven": (
        """pom.xml
<project><artifactId>top</artifactId><properties><v>4.2</v></properties>
<dependencyManagement><dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId>
<version>${v}</version></dependency></dependencies></dependencyManagement></project>
=== api/pom.xml
<project><parent><artifactId>top</artifactId></parent><dependencies>
<dependency><groupId>g</groupId><artifactId>a</artifactId><scope>test</scope></dependency>
</dependencies></project>
""",
        [("g:a", "4.2", "", True, 2)],
    ),
    "gradle": (
        """build.gradle.kts
val kitVersion = "1.2"
dependencies {
    // implementation("g:old:1")
    implementation("g:kit:$kitVersion")
    testImplementation(libs.junit.api)
    api("g:b:${libs.versions.junit.get()}")
}
=== gradle/libs.versions.toml
[versions]
junit = "5.10"
[libraries]
junit-api = { module = "org.junit:api", version.ref = "junit" }
=== gradle.lockfile
g:kit:1.2.3=runtimeClasspath
""",
        [
            ("g:kit", "1.2", "1.2.3", False, 4),
            ("org.junit:api", "5.10", "", True, 5),
            ("g:b", "5.10", "", False, 6),
        ],
    ),
    "go": (
        """go.mod
module desk
require (
\tx.org/a v1.2.0
\tx.org/b v1.0.0 // indirect
)
exclude x.org/c v1.0.0
""",
        [("x.org/a", "v1.2.0", "v1.2.0", False, 3)],
    ),
    "cargo": (
        """Cargo.toml
[workspace.dependencies]
rand = "0.8"
[dev-dependencies]
rand.workspace = true
=== Cargo.lock
[[package]]
name = "rand"
version = "0.7.3"
[[package]]
name = "rand"
version = "0.8.5"
""",
        [("rand", "0.8", "0.8.5", True, 4)],
    ),
    "nuget": (
        """Web/Web.csproj
<Project><ItemGroup><PackageReference Include="Polly" /></ItemGroup></Project>
=== Directory.Packages.props
<Project><PropertyGroup><V>8.*</V></PropertyGroup>
<ItemGroup><PackageVersion Include="Polly" Version="$(V)" /></ItemGroup></Project>
=== Web/packages.lock.json
{"dependencies": {"net8.0": {"Polly": {"resolved": "8.2.0"}}}}
""",
        [("Polly", "8.*", "8.2.0", False, 1)],
    ),
    "bundler": (
        """Gemfile
gem "rails", "~> 7.1", require: "all"
group :development, :test do
  gem "rspec"
end
=== Gemfile.lock
GEM
  specs:
    rails (7.1.3)
      rspec (>= 1)
    rspec (3.13.0-java)
""",
        [("rails", "~> 7.1", "7.1.3", False, 1), ("rspec", "", "3.13.0", True, 3)],
    ),
    "composer": (
        """composer.json
{"require": {"php": "^8", "a/b": "^1"}}
=== composer.lock
{"packages": [{"name": "a/b", "version": "v1.4.0"}]}
""",
        [("a/b", "^1", "v1.4.0", False, 1)],
    ),
}


@pytest.mark.parametrize("tool", MANIFESTS)
def test_dependencies_have_their_wanted_and_locked_versions(tool):
    text, expected = MANIFESTS[tool]
    found = named(inventory_of(f"=== {text}"), "dependency").values()
    listed = [(d.name, d.wanted, d.version, d.is_for_development, d.start_line) for d in found]
    assert listed == expected


def test_commands_are_as_one_would_type_them():
    assert purposes("""
=== api/pyproject.toml
[project]
name = "desk"
[tool.pytest.ini_options]
=== api/poetry.lock
=== api/alembic.ini
=== api/tests/test_a.py
=== shop/mvnw
=== shop/web/pom.xml
<project><build><plugins><plugin><artifactId>spring-boot-maven-plugin</artifactId></plugin>
</plugins></build></project>
=== Makefile
FLAGS := -v
.PHONY: schema
%.o: %.c
schema: ## update it
\t@goose up
=== justfile
set shell := ["sh"]
run-tests filter="":
    cargo test
=== Dockerfile
FROM a AS build
CMD ["ignored"]
FROM b
ENTRYPOINT ["serve", "two words"]
CMD ["--all"]
=== .github/workflows/ci.yml
jobs:
  test:
    steps:
      - working-directory: web
        run: |
          pip install pytest
          npm ci
""") == {
        "cd api && poetry install": "install",
        "cd api && poetry run alembic upgrade head": "migrate",
        "cd api && poetry run pytest": "test",
        "cd shop/web && ../mvnw package": "build",
        "cd shop/web && ../mvnw test": "test",
        "cd shop/web && ../mvnw spring-boot:run": "run",
        "make schema": "migrate",
        "just run-tests": "test",
        "serve 'two words' --all": "run",
        "cd web && npm ci": "install",
    }


def test_jobs_have_their_schedules_and_no_command_shows_a_password():
    inventory = inventory_of("""
=== Procfile
web: gunicorn desk:app
mailer: celery worker --broker redis://desk:Xk29vLq8Zp41@queue
=== k8s/fees.yaml
kind: CronJob
metadata: {name: fees}
spec:
  schedule: "0 2 * * *"
  jobTemplate: {spec: {containers: [{command: [desk], args: [charge]}]}}
=== .github/workflows/night.yml
name: Nightly
on:
  schedule:
    - cron: 5 4 * * 1
=== package.json
{"dependencies": {"kit": "git+https://desk:Xk29vLq8Zp41@example.invalid/kit"}}
""")
    jobs = named(inventory, "job")
    assert {name: (job.schedule, job.context) for name, job in jobs.items()} == {
        "mailer": ("", "application"),
        "fees": ("0 2 * * *", "application"),
        "Nightly": ("5 4 * * 1", "deployment"),
    }
    assert (jobs["fees"].runs, jobs["fees"].start_line) == ("desk charge", 4)
    assert "Xk29" not in repr(inventory)
