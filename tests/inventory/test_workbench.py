"""The inventory through the public API."""

import pytest

from codeloupe.errors import CodeloupeError
from codeloupe.inventory import build
from codeloupe.inventory.assembly.places import context_of
from codeloupe.inventory.findings import Framework
from codeloupe.inventory.model import Kind
from tests.inventory.support import inventory_of, project_of


def test_the_sample_service(with_samples, bench):
    def names(kind):
        return {
            i.name for i in bench.inventory("parcel-service", kind) if i.context == "application"
        }

    assert "POST /parcels/{tracking_number}/deposit" in names("endpoint")
    assert names("table") == {"couriers", "compartments", "parcels", "audit_log"}
    assert {"PARCEL_DATABASE", "PARCEL_CODE_SECRET"} <= names("variable")
    assert bench.inventory("parcel-service", "endpoint").is_whole
    assert {item.source for item in bench.inventory("parcel-service")} == {"parcel-service"}
    with pytest.raises(CodeloupeError, match="Choose one of: endpoint"):
        bench.inventory("parcel-service", "routes")


def test_a_framework_that_fails_leaves_a_gap_and_the_others_go_on(monkeypatch):
    broken = Framework("Broken", [Kind.TABLE], lambda project: [][0])
    real = build.frameworks_for
    monkeypatch.setattr(build, "frameworks_for", lambda languages: [broken, *real(languages)])
    inventory = build.take_inventory(project_of("=== a.py\nimport os\nos.getenv('HOST')"))
    assert [item.name for item in inventory] == ["HOST"]
    assert [gap.reason for gap in inventory.gaps] == ["Reading Broken failed (IndexError)."]


def test_a_framework_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(build, "_MAX_SECONDS", 0)
    doubling = "".join(f"u{n + 1} = [path('a', include(u{n}))] + u{n}\n" for n in range(12))
    urls = f"=== urls.py\nu0 = [path('b', view)]\n{doubling}urlpatterns = u12"
    gaps = build.take_inventory(project_of(urls)).gaps
    assert "Reading Django failed (TimeoutError)." in [gap.reason for gap in gaps]


def test_a_language_without_frameworks_makes_the_lists_not_whole():
    inventory = inventory_of('=== lib/router.ex\nget "/", PageController, :home')
    assert "elixir" in inventory.of_kind(Kind.ENDPOINT).gaps[0].reason


def test_a_key_in_an_address_is_hidden():
    key = "Zk3" + "q9Xw7Lm2Pv8Rt5Yb1Nc4Hd"
    code = f"import requests\nrequests.post('https://hooks.example.com/webhook/{key}')"
    [request] = inventory_of(f"=== a.py\n{code}")
    assert request.name.startswith("POST /webhook/")
    assert key not in repr(request)


@pytest.mark.parametrize(
    ("path", "context"),
    [
        ("src/hooks/useAuth.ts", "application"),
        ("app/api/deployments/route.ts", "application"),
        ("static/scripts/cart.js", "application"),
        ("app/core/setup.py", "application"),
        ("backend/scripts/seed.py", "deployment"),
        ("services/api/k8s/web.yaml", "deployment"),
        ("setup.py", "deployment"),
        ("web/playwright.config.ts", "test"),
    ],
)
def test_the_context_of_a_path(path, context):
    assert context_of(path) == context


def test_a_default_that_is_made_from_a_secret_is_hidden():
    code = 'import os\nPASSWORD = "x"\nos.getenv("A", f"a {PASSWORD}")\nos.getenv("B", "u:p@db")'
    assert [each.default for each in inventory_of(f"=== a.py\n{code}")] == [None, None]
