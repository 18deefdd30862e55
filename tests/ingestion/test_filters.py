import pytest

from codeloupe.ingestion.filters import content_reason
from tests.support.files import PRIVATE_KEY, reasons, write
from tests.support.git_server import git

CODE = "def run(): ...\n"
MINIFIED = "function a(b){return b?c(b,1):d[b]};" * 60


@pytest.mark.parametrize("in_git", [False, True])
def test_ignore_rules_are_honoured_and_listed(bench, project, in_git):
    files = {
        ".gitignore": "build/\n*.log\n!keep.log\n!build/keep.py\n\\\n",
        "build/keep.py": CODE,
        "a.log": "a",
        "keep.log": "k",
        "sub/.gitignore": "/local.py\n",
        "sub/local.py": CODE,
        "sub/deep/local.py": CODE,
    }
    write(project, files)
    if in_git:
        git(project, "init")
    report = bench.ingest(project)

    assert reasons(report) == dict.fromkeys(
        ["a.log", "build/", "sub/local.py"], "ignored by .gitignore"
    )
    assert {"keep.log", "sub/deep/local.py"} <= set(report.indexed)


def test_tracked_source_is_kept_whatever_it_is_called(bench, project):
    names = [
        "build/a.py",
        "dist/b.py",
        "vendor/models.py",
        "env/c.py",
        "secrets.py",
        "node_modules/d.js",
    ]
    names += [
        "credentials/store.go",
        "token.py",
        "private_key.py",
        "admin.min.js",
        "vendor/license.py",
    ]
    write(project, {name: f"# {name}\n" for name in names} | {".gitignore": "build/\n"})
    write(project, {".env": "A=1", "deploy/id_rsa": PRIVATE_KEY, ".env.example": "A="})
    git(project, "init")
    git(project, "add", "-A", "-f")
    report = bench.ingest(project)

    assert set(report.indexed) == {*names, ".gitignore", ".env.example"}
    assert reasons(report).keys() == {".env", "deploy/id_rsa"}


def test_packages_are_left_out_on_evidence(bench, project):
    files = {
        "node_modules/x/index.js": "x",
        "tools/pyvenv.cfg": "home = /usr",
        "go/vendor/modules.txt": "# x",
        "third_party/zlib/LICENSE": "x",
        ".gitattributes": "static/** linguist-vendored\nstatic/own.js -linguist-vendored\n",
        "static/jquery.js": "x",
        "static/own.js": "y",
        "bundle.js": MINIFIED,
        "logo.png": b"\x89PNG",
        "blob": b"\0\1\2\xff" * 100,
    }
    report = bench.ingest(write(project, files))

    assert report.indexed == (".gitattributes", "static/own.js")
    assert reasons(report) == {
        "node_modules/": "vendored packages",
        "tools/": "a Python virtual environment",
        "go/vendor/": "vendored packages",
        "third_party/": "vendored packages",
        "static/jquery.js": "vendored, according to .gitattributes",
        "bundle.js": "minified bundle",
        "logo.png": "binary file",
        "blob": "binary file",
    }


@pytest.mark.parametrize(
    ("name", "text", "left_out"),
    [
        (".ENV.production", "A=1", True),
        ("prod.env", "A=1", True),
        ("server.pem", PRIVATE_KEY, True),
        ("account.json", repr(PRIVATE_KEY), True),
        ("credentials", "[default]\naws_secret_access_key = abcdef123456\n", True),
        ("secrets.toml", 'password = "hunter2-hunter2"\n', True),
        (".npmrc", "//host/:_authToken=abcdef123456", True),
        (".npmrc", "//host/:_authToken=${TOKEN}", False),
        (".env.d.ts", "declare const a: string", False),
        ("secrets.yaml", "password: {{ .Values.password }}\n", False),
        ("secrets.md", "password: choose-well\n", False),
        ("keys.py", 'HEADER = "-----BEGIN RSA PRIVATE KEY-----"\n', False),
        ("cert.pem", PRIVATE_KEY.replace("RSA PRIVATE KEY", "CERTIFICATE"), False),
        ("icon.js", f'export const icon = "{"QUJD" * 900}";\n', False),
        ("table.js", f"const primes = [{'101, ' * 900}];\n", False),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_content_decides(name, text, left_out, encoding):
    assert bool(content_reason(name, text.encode(encoding), tracked=True)) == left_out


def test_an_exclusion_can_be_lifted_for_one_source(bench, project):
    write(project, {".gitignore": "out/\n", "out/a.py": CODE, "out/.env": "A=1", "b.js": MINIFIED})
    assert all(skipped.overridable for skipped in bench.ingest(project).skipped)

    report = bench.ingest(project, include=["out/", "b.js"])
    assert report.indexed == ("b.js", "out/a.py")
    assert list(reasons(report)) == ["out/.env"]
    assert bench.ingest(project).removed == ()
    assert bench.ingest(project, "other").indexed == (".gitignore",)
    assert bench.ingest(project, "project", include=[]).removed == ("b.js", "out/a.py")


def test_links_are_not_followed(bench, project, tmp_path):
    write(tmp_path, {"outside/private.txt": "needle"})
    write(project, {"a.py": CODE})
    try:
        (project / "out").symlink_to(tmp_path / "outside")
    except OSError:
        pytest.skip("this account cannot make links")
    (project / "file.txt").symlink_to(tmp_path / "outside/private.txt")
    (project / "loop").symlink_to(project)
    report = bench.ingest(project, include=["file.txt"])

    assert report.indexed == ("a.py",)
    assert ["outside the source" in reason for reason in reasons(report).values()] == [
        True,
        False,
        True,
    ]


def test_the_home_folder_is_not_indexed_into_itself(bench, tmp_path):
    report = bench.ingest(write(tmp_path, {"a.py": CODE}))
    assert (report.indexed, list(reasons(report))) == (("a.py",), ["home/"])


@pytest.mark.parametrize(
    "path",
    [
        ".env-prod",
        ".env~",
        ".env (2)",
        ".env.sh",
        ".dev.vars",
        ".envs/.production/.postgres",
        ".kube/config",
        ".docker/config.json",
        "config/master.key",
        "a.tfstate.backup",
        "res/secrets.xml",
        "db-secret.yaml",
    ],
)
def test_credentials_are_found_under_their_usual_names(path):
    assert content_reason(path, b'"token": "abc123def456"\n', tracked=True).startswith("secret")


def test_a_table_of_credentials_stays_out():
    assert content_reason(
        "credentials.csv", b"Access key ID,Secret access key\nA,b\n", tracked=False
    )
    assert not content_reason("credentials.csv", b"Name,Degree\nA,b\n", tracked=False)


def test_source_that_only_looks_suspicious_is_kept(bench, project):
    files = {
        "packages/vendor/package.json": "{}",
        "src/vendor/templates/business_license.txt": "x",
        "locales/en/credentials.json": '{"password": "Password"}',
        "k8s/external-secret.yaml": "secretKey: db-password\n",
        "page.pt": "<p>a template</p>",
    }
    assert set(bench.ingest(write(project, files)).indexed) == files.keys()


def test_a_key_inside_source_is_blanked_and_the_lines_stay(bench, project):
    bench.ingest(write(project, {"test_jwt.py": f'KEY = """{PRIVATE_KEY}"""\ndef sign(): ...\n'}))
    assert "MIIB" not in bench.read("project", "test_jwt.py").text
    assert bench.symbols("project", "sign")[0].start_line == 5


def test_what_a_clone_lacks_is_listed(bench, project):
    (project / "libs/core").mkdir(parents=True)
    files = {
        ".gitmodules": "[submodule]\n\tpath = libs/core\n",
        "a.pdf": "version https://git-lfs.github.com/spec/v1",
    }
    refused = reasons(bench.ingest(write(project, files)))
    assert "submodule" in refused["libs/core/"] and "Git LFS" in refused["a.pdf"]


@pytest.mark.parametrize("in_git", [False, True])
def test_one_file_of_an_ignored_folder_can_be_included(bench, project, in_git):
    write(
        project,
        {".gitignore": "gen/\n", "gen/x/a.py": CODE, "gen/x/b.py": CODE, "gen/y/c.py": CODE},
    )
    if in_git:
        git(project, "init")
    report = bench.ingest(project, include=["gen/x/a.py"])
    assert (report.indexed[1:], list(reasons(report))) == (
        ("gen/x/a.py",),
        ["gen/x/b.py", "gen/y/"],
    )
    assert bench.ingest(project, include=["gen"]).skipped == ()
