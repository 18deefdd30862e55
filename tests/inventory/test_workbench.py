"""The inventory through the public API."""

import pytest

from codeloupe.errors import CodeloupeError
from codeloupe.inventory import build
from codeloupe.inventory.findings import Framework
from codeloupe.inventory.model import Kind
from tests.inventory.support import project_of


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
