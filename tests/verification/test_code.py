"""Each check on code, with a true sentence beside the false one."""

import pytest

FEES = "shop/fees.py"


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("`GRACE_DAYS` is 3", f"{FEES}:3-7"),
        ("The timeout is two minutes", f"{FEES}:3-7"),
        ("Uploads are capped at 8 MB", f"{FEES}:3-7"),
        ("Strict rounding is off by default", f"{FEES}:3-7"),
        ("`discount` defaults to `True`", f"{FEES}:16-21"),
        ("An order with no items is refused with `EmptyOrder`", f"{FEES}:16-21"),
        ("`invoice_total` calls `validate` before `late_fee`", f"{FEES}:16-21"),
        ("The item prices are summed, and any late fee goes on top", f"{FEES}:16-21"),
        ("`checkout` ultimately calls `late_fee`", f"{FEES}:10-31"),
        ("`checkout` raises for some orders", f"{FEES}:30-31"),
        ("`late_fee` does not call `validate`", f"{FEES}:10-27"),
        ("`validate` returns `False` when `locked` is set", f"{FEES}:24-27"),
        ("`EmptyOrder` inherits from `Exception`", f"{FEES}:34-39"),
        ("`limit` defaults to 10", "queue.js:1-4"),
        ("`label` lower-cases the job's name", "queue.js:6-8"),
        ("`ordered` sorts the jobs", "queue.js:10-12"),
        ("Without a token, `Guard` answers `401 Unauthorized`", "auth.go:4-8"),
        ('`hasToken` looks at the "X-Token" header', "auth.go:10"),
    ],
)
def test_true_sentences_are_kept(check, text, place):
    sentence = check(f"{text} ({place}).")
    assert sentence.verdict == "supported", sentence.reason


@pytest.mark.parametrize(
    ("text", "place", "reason"),
    [
        ("`GRACE_DAYS` is 120", f"{FEES}:3-7", "`GRACE_DAYS` is `3`, not `120`"),
        ('`CURRENCY` is `"USD"`', f"{FEES}:3-7", '`CURRENCY` is `"EUR"`'),
        ("Strict rounding is on by default", f"{FEES}:3-7", "`STRICT_ROUNDING` is `False`"),
        ("`discount` defaults to `False`", f"{FEES}:16-21", "`discount` is `True`"),
        ("The total is rounded by `round_cents`", f"{FEES}:16-21", "not have `round_cents`"),
        ("`late_fee` is called before `validate`", f"{FEES}:16-21", "`validate` before"),
        ("`checkout` calls `late_fee`", f"{FEES}:10-31", "only through other calls"),
        ("`late_fee` calls `validate`", f"{FEES}:10-27", "does not call `validate`"),
        ("`checkout` never calls `invoice_total`", f"{FEES}:30-31", "does call"),
        ("`validate` returns `True` when `locked` is set", f"{FEES}:24-27", "return False"),
        ("`validate` raises for a locked order", f"{FEES}:24-27", "raising an error"),
        ("An order with no items is silently billed", f"{FEES}:17-18", "raise EmptyOrder"),
        ("`ShopError` extends `EmptyOrder`", f"{FEES}:34-39", "other way round"),
        ("`ShopError` is a kind of `EmptyOrder`", f"{FEES}:34-39", "other way round"),
        ("Orders that raise this are not safe to submit again", f"{FEES}:38-39", "opposite"),
        ("The item prices of an order are summed", f"{FEES}:3-7", "something else"),
        ("`checkout` emails a receipt to the buyer", f"{FEES}:10-31", "something else"),
        ("`limit` defaults to 0", "queue.js:1-4", "limit || 10"),
        ("`label` upper-cases the job's name", "queue.js:6-8", "upper-casing"),
        ("`drain` takes the jobs in reverse order", "queue.js:1-4", "reverse order"),
        ("Without a token, `Guard` answers `403 Forbidden`", "auth.go:4-8", "403"),
    ],
)
def test_false_sentences_are_caught_with_the_reason(check, text, place, reason):
    sentence = check(f"{text} ({place}).")
    assert sentence.verdict == "unsupported"
    assert reason in sentence.reason


@pytest.mark.parametrize(
    ("caller", "callee", "place"),
    [
        ("invoice_total", "late_fee", f"{FEES}:10-21"),
        ("ordered", "arrange", "queue.js:10-16"),
        ("Guard", "hasToken", "auth.go:4-12"),
    ],
)
@pytest.mark.parametrize(
    "wording",
    [
        "`{0}` calls `{1}`",
        "{0} calls {1}",
        "`{0}()` then invokes the `{1}()` helper",
        "`{1}` is called by `{0}`",
        "`{1}` gets invoked from `{0}`",
        "`{0}` delegates to `{1}`",
        "`{0}` is a thin wrapper around `{1}`",
        "`{0}` makes a call to `{1}`",
        "`{0}` is the function that calls `{1}`",
        "`{1}` is a callee of `{0}`",
        "The only caller of `{1}` is `{0}`",
        "Inside `{0}`, `{1}` is called",
        "The call chain is `{0}` → `{1}`",
        "`{0}` comes first. It then calls `{1}`",
    ],
)
def test_a_call_holds_in_one_direction_only(shop, wording, caller, callee, place):
    def verdict(*names):
        return shop.verify(f"{wording.format(*names)} ({place}).").sentences[-1]

    assert verdict(caller, callee).verdict == "supported"
    assert "other way round" in verdict(callee, caller).reason
