import random

import pytest

from codeloupe import CodeloupeError
from codeloupe.encoders.embedder import Embedder
from codeloupe.storage.store import Store


def first(locate, request):
    best = locate(request)[0]
    return best.path, best.symbols[0].qualified if best.symbols else None


def reasons(locate, request):
    return {location.path: location.reason for location in locate(request, k=50)}


def test_an_identifier_finds_its_definition(locate):
    best = locate("`restock` should refuse a negative number")[0]
    assert (best.source, best.path) == ("everything", "src/shop/stock.py")
    assert [symbol.id for symbol in best.symbols] == ["src/shop/stock.py::restock"]
    assert best.reason.startswith("It defines restock, which the request names")


@pytest.mark.parametrize("name", ["Order.as_row()", "order.as_row()"])
def test_an_inherited_method_is_found_in_its_base(locate, name):
    found = reasons(locate, f"{name} drops the date")
    assert "defines Record.as_row" in found["src/shop/records.py"]
    assert "defines" not in found["src/shop/sheets.py"]


def test_the_graph_finds_a_file_that_shares_no_word(locate):
    found = reasons(locate, "Checkout.pay_now() is a penny out")
    assert next(iter(found)) == "src/shop/checkout.py"
    assert found["src/shop/billing/rounding.py"] == (
        "The request names Checkout.pay_now, which calls settle here."
    )


@pytest.mark.parametrize(
    ("message", "path", "symbol"),
    [
        (
            "ValueError: Only 3 of 'A1' remain in the warehouse at Leeds",
            "src/shop/stock.py",
            "take",
        ),
        ('I see "A trolley holds at most 9 items, so x was refused"', "web/src/cart.ts", "addItem"),
        ('no van can reach "Hull" before 9 o\'clock', "route.go", "Planner.Plan"),
        (
            "Entry 77 does not balance today",
            "jvm/src/main/java/com/acme/Ledger.java",
            "Ledger.post",
        ),
    ],
)
def test_a_message_is_found_though_the_code_formats_it(locate, message, path, symbol):
    request = f"Confusing failure\n{message}"
    assert first(locate, request) == (path, symbol)
    assert "has the quoted message" in locate(request)[0].reason


def test_scattered_words_are_no_message(locate):
    found = reasons(locate, "Error: entry lists, does it matter, will not ever balance by today")
    assert not any("message" in reason for reason in found.values())


@pytest.mark.parametrize(
    ("frame", "path", "symbol"),
    [
        (
            'File "C:\\venv\\Lib\\site-packages\\shop\\billing\\utils.py", line 90, in cents',
            "src/shop/billing/utils.py",
            "cents",
        ),
        (
            "at addItem (/app/node_modules/@acme/storefront/dist/cart.js:70:9)",
            "web/src/cart.ts",
            "addItem",
        ),
        (
            "at com.acme.Ledger.post(Ledger.java:41)",
            "jvm/src/main/java/com/acme/Ledger.java",
            "Ledger.post",
        ),
        ("/go/pkg/mod/example.com/acme/depot@v1.2.0/route.go:4 +0x1d", "route.go", "Planner.Plan"),
        ("thread 'main' panicked at src/barcode.rs:2:5:", "crate/src/barcode.rs", "decode"),
        ("at Acme.InvoiceMailer.Send(Int32 id)", "net/Invoices.cs", "InvoiceMailer.Send"),
    ],
)
def test_a_frame_from_another_machine_is_found(locate, frame, path, symbol):
    request = f"It crashes\n  {frame}"
    assert first(locate, request) == (path, symbol)
    assert f"stack trace ends in {symbol} here" in locate(request)[0].reason


@pytest.mark.parametrize(
    "frame",
    [
        'File "/venv/lib/python3.12/site-packages/httpx/utils.py", line 2, in chunks',
        'File "/usr/lib/python3.12/platform.py", line 1, in python_version',
        'File "/home/me/mine/utils.py", line 1, in helper',
        "at mount (/app/node_modules/react/lib/index.js:1:1)",
        "at org.other.Ledger.post(Ledger.java:4)",
        "/go/pkg/mod/example.com/other/mux@v1.0.0/route.go:4 +0x1d",
    ],
)
def test_a_namesake_in_another_package_is_no_frame_of_ours(locate, frame):
    found = reasons(locate, f"A coupon crashes\n  {frame}")
    assert found
    assert not any("stack trace" in reason for reason in found.values())


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("billing/utils.py", "The request names this file"),
        ("src\\shop\\billing\\utils.py:2", "The request names this file at line 2"),
        (
            "https://git.example/acme/shop/blob/main/src/shop/billing/utils.py#L2",
            "The request names this file at line 2",
        ),
        ("shop.billing.utils", "The request names its module, shop.billing.utils"),
    ],
)
def test_a_path_a_link_or_a_module_names_a_file(locate, written, reason):
    best = locate(f"Something is off\nSee {written}.")[0]
    assert best.path == "src/shop/billing/utils.py"
    assert best.reason.startswith(reason)


def test_a_pasted_line_is_found(locate):
    line = "basket.discount = min(coupon.ceiling, basket.total * coupon.rate)"
    request = f"This looks wrong\n```diff\n-    {line}\n```"
    assert first(locate, request) == ("src/shop/coupons.py", "redeem")
    assert "line 2 is pasted in the request" in locate(request)[0].reason.lower()


def test_a_template_changes_nothing(locate):
    plain = "A discount is too large\nThe basket is free."
    template = "\n### Environment\n- Operating system: Ubuntu\n- Python version: 3.12.1\n"
    assert locate(f"{plain}\n<!-- Is the warehouse empty? -->{template}") == locate(plain)


@pytest.mark.parametrize(
    ("request_", "path"),
    [
        ("A coupon gives no discount on a basket", "src/shop/coupons.py"),
        (
            "The docs say that a coupon gives a discount, but it fails in a test",
            "src/shop/coupons.py",
        ),
        ("Add tests for the coupon discount", "tests/test_coupons.py"),
        ("Explain coupons in the README", "README.md"),
        ("Document how a parcel is weighed", "docs/shipping.md"),
        ("Bump httpx", "pyproject.toml"),
        ("Let the fake shopper browse twice", "src/shop/test/client.py"),
    ],
)
def test_implementation_is_first_unless_something_else_is_asked_for(locate, request_, path):
    assert locate(request_)[0].path == path


def test_a_reason_shows_only_words_that_the_file_has(locate):
    reason = reasons(locate, "The shop needs a GiftCouponPrinter")["src/shop/coupons.py"]
    assert reason.startswith('Its path has "coupon"; it matches "coupon" at lines 1-5')


def test_k_bounds_the_list_and_unrelated_words_find_nothing(locate):
    scores = [location.score for location in locate("coupon basket warehouse", k=3)]
    assert len(scores) == 3
    assert scores == sorted(scores, reverse=True)
    assert locate("coupon", k=0) == locate("xylophone") == locate("?!") == []


def test_odd_text_is_no_error(locate):
    bits = ['File "', "at ", "```", "\n", "/", "\\", ".py", ":1", "::", "'", '"', "\0", "\ud800"]
    bits += ["<!--", "(", ")", "coupon", "utils", "#L0", "%s", "仓库", " ", "..", "Error:", "."]
    chance = random.Random(8)
    for _ in range(150):
        found = locate("x" + "".join(chance.choices(bits, k=chance.randint(1, 40))))
        assert all(location.reason.endswith(".") and location.score > 0 for location in found)


@pytest.mark.parametrize(
    ("request_", "k", "message"),
    [(" \n", 5, "is empty"), ("coupon", -1, "negative"), ("x" * 100_001, 5, "limit of 100,000")],
    ids=["empty", "negative", "long"],
)
def test_bad_input_is_refused(locate, request_, k, message):
    with pytest.raises(CodeloupeError, match=message):
        locate(request_, k=k)


def test_the_source_may_be_left_out_only_when_one_has_code(bench, tmp_path):
    def ingest(name, text):
        (tmp_path / name).write_text(text)
        bench.ingest(tmp_path / name, name=name, wait=False)

    ingest("notes.md", "Refunds are slow.\n")
    with pytest.raises(CodeloupeError, match="No source has code"):
        bench.locate("refund")
    ingest("a.py", "def refund(): ...\n")
    assert [location.source for location in bench.locate("refund")] == ["a.py"]
    ingest("b.sql", "CREATE TABLE refund (id INTEGER);\n")
    assert [location.path for location in bench.locate("refund", "b.sql")] == ["b.sql"]
    ingest("c.py", "def refund(amount): ...\n")
    with pytest.raises(CodeloupeError, match=r"Several sources have code: a\.py, c\.py"):
        bench.locate("refund")
    with pytest.raises(CodeloupeError, match="no source named 'd'"):
        bench.locate("refund", "d")


def test_an_empty_source_has_no_location(bench, project):
    (project / "empty.py").write_text("")
    bench.ingest(project, name="bare")
    assert bench.locate("refund the order", "bare") == []


UNBUILT = {
    "A recipient should be able to extend the holding period once, by 48 hours, before the parcel "
    "expires.": "services/deliveries.py",
    "The service must limit each courier to 120 requests per minute, and answer further requests "
    "with HTTP status 429.": "api/application.py",
    "Cap the storage fee at 500 cents per parcel.": "domain/fees.py",
    "Send the pickup code by email, by SMS and by push notification.": "messaging/notifiers.py",
    "Every API key must expire 365 days after it was issued.": "services/couriers.py",
}


def test_the_samples_requirements_are_located_without_touching_vectors(
    with_samples, open_bench, monkeypatch
):
    def located(bench):
        return [bench.locate(request) for request in UNBUILT]

    keywords_only = located(open_bench(embeddings=False))
    assert [found[0].path for found in keywords_only] == [
        f"parcel_service/{path}" for path in UNBUILT.values()
    ]
    monkeypatch.delattr(Store, "vectors")
    monkeypatch.delattr(Embedder, "embed")
    assert located(open_bench(embeddings=True)) == keywords_only
