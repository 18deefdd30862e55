import textwrap

import pytest

from codeloupe import Workbench
from codeloupe.settings import save_settings
from tests.support.files import write

FILES = {
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["httpx"]\n',
    "README.md": "# Shop\n\nCoupons give a discount on a basket. A coupon is used once.\n",
    "docs/shipping.md": "# Shipping\n\nA parcel is weighed, and the carrier prints a label.\n",
    "src/shop/__init__.py": "",
    "src/shop/checkout.py": """
        from shop.billing.rounding import settle
        from shop.stock import take

        class Checkout:
            def pay_now(self, basket):
                take(basket.sku, basket.count)
                return settle(basket.lines)
        """,
    "src/shop/stock.py": """
        LEVELS = {}

        def restock(sku, count):
            LEVELS[sku] += count

        def take(sku, count):
            if LEVELS[sku] < count:
                raise ValueError(
                    f"Only {LEVELS[sku]} of {sku!r} remain "
                    "in the warehouse at %s" % place()
                )
        """,
    "src/shop/warehouse.py": '''
        def describe(warehouse):
            """Say which shelves remain in a warehouse, and only those that remain empty."""
            return [shelf for shelf in warehouse.shelves if not shelf.remain]
        ''',
    "src/shop/coupons.py": """
        def redeem(coupon, basket):
            basket.discount = min(coupon.ceiling, basket.total * coupon.rate)

        def expire(coupon):
            coupon.active = False
        """,
    "src/shop/records.py": """
        class Record:
            def as_row(self):
                return vars(self)
        """,
    "src/shop/orders.py": """
        from shop.records import Record

        class Order(Record):
            number = 0
        """,
    "src/shop/sheets.py": "class Sheet:\n    def as_row(self):\n        return []\n",
    "src/shop/platform.py": "def python_version(operating_system):\n    return 'Ubuntu'\n",
    "src/shop/utils.py": "def chunks(items):\n    return items\n",
    "src/shop/billing/__init__.py": "",
    "src/shop/billing/utils.py": "def cents(amount):\n    return amount * 100\n",
    "src/shop/billing/rounding.py": "def settle(lines):\n    return round(sum(lines))\n",
    "src/shop/test/__init__.py": "",
    "src/shop/test/client.py": "class FakeShopper:\n    def browse(self):\n        return []\n",
    "testing/test_nothing.py": "def test_nothing():\n    pass\n",
    "testing/helpers.py": "def browse_as_shopper(shopper):\n    return shopper.browse()\n",
    "tests/test_coupons.py": """
        from shop.coupons import redeem
        from shop.test.client import FakeShopper

        def test_a_coupon_gives_a_discount_on_a_basket(coupon, basket):
            redeem(coupon, basket)
            assert basket.discount
        """,
    "web/package.json": '{"name": "@acme/storefront"}',
    "web/src/cart.ts": """
        export function addItem(id: string, most: number) {
          throw new Error(`A trolley holds at most ${most} items, so ${id} was refused`);
        }
        """,
    "web/lib/index.js": "export function mount() {}\n",
    "go.mod": "module example.com/acme/depot\n",
    "route.go": """
        package depot

        func (p *Planner) Plan(stop string) error {
            return fmt.Errorf("no van can reach %q before %d o'clock", stop, p.hour)
        }
        """,
    "jvm/src/main/java/com/acme/Ledger.java": """
        package com.acme;

        class Ledger {
            void post(String id) {
                throw new IllegalStateException("Entry " + id + " does not balance today");
            }
        }
        """,
    "net/Invoices.cs": "namespace Acme { class InvoiceMailer { void Send(int id) { } } }\n",
    "crate/Cargo.toml": '[package]\nname = "scanner"\n',
    "crate/src/barcode.rs": "pub fn decode(bars: &[u8]) -> u8 {\n    bars[12]\n}\n",
}


@pytest.fixture(scope="package")
def locate(tmp_path_factory):
    """Locate in a small shop that is written in several languages."""
    root, home = tmp_path_factory.mktemp("code"), tmp_path_factory.mktemp("home")
    write(root, {path: textwrap.dedent(text).lstrip("\n") for path, text in FILES.items()})
    save_settings(home, {"embeddings": False})
    with Workbench(home) as bench:
        bench.ingest(root, name="everything")
        yield lambda request, k=5: bench.locate(request, k=k)
