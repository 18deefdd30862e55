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
        ("The module defines 4 functions", f"{FEES}:10-31"),
        ("It has two checks and one sum", f"{FEES}:16-27"),
        ("Line 19: `invoice_total` calls `validate`", f"{FEES}:16-21"),
        ("For 70 days, for example, `late_fee` would be 1,750 without its cap", f"{FEES}:10-13"),
        ('`CURRENCY` could be a code such as "USD"', f"{FEES}:3-7"),
        ("With `discount=False`, `invoice_total` gives the same sum", f"{FEES}:16-21"),
        ("`late_fee` uses `min` rather than `clamp_amount`", f"{FEES}:10-13"),
        ("`late_fee` raises `IndexError` for an empty list, as `numpy.take` does", f"{FEES}:10-13"),
        ("`invoice_total` validates the order, then adds the late fee", f"{FEES}:16-21"),
    ],
)
def test_true_sentences_are_kept(check, text, place):
    sentence = check(f"{text} ({place}).")
    assert sentence.is_kept, sentence.reason


@pytest.mark.parametrize(
    ("text", "place", "reason"),
    [
        ("`GRACE_DAYS` is 120", f"{FEES}:3-7", "`GRACE_DAYS` is `3`, not `120`"),
        ('`CURRENCY` is `"USD"`', f"{FEES}:3-7", '`CURRENCY` is `"EUR"`'),
        ("Strict rounding is on by default", f"{FEES}:3-7", "`STRICT_ROUNDING` is `False`"),
        ("`discount` defaults to `False`", f"{FEES}:16-21", "`discount` is `True`"),
        ("The total is rounded by `round_cents`", f"{FEES}:16-21", "no source has `round_cents`"),
        ("`late_fee` is called before `validate`", f"{FEES}:16-21", "`validate` (line 19) before"),
        ("`checkout` calls `late_fee`", f"{FEES}:10-31", "only through other calls"),
        ("`late_fee` calls `validate`", f"{FEES}:10-27", "does not call `validate`"),
        ("`checkout` never calls `invoice_total`", f"{FEES}:30-31", "does call"),
        ("`invoice_total` adds the late fee, then validates it", f"{FEES}:16-21", "`validate`"),
        ("The timeout is 120 minutes", f"{FEES}:3-7", "120"),
        ("The grace period is 3 hours", f"{FEES}:3-7", "3"),
        ("The module defines 6 functions", f"{FEES}:10-31", "have 4 functions"),
        ("`late_fee` is capped", f"{FEES}:24-27", "does not have `late_fee`"),
        ("`hasToken` reads `X-Secret`", "auth.go:10-12", "`X-Secret`"),
        ("`ShopError` extends `EmptyOrder`", f"{FEES}:34-39", "other way round"),
        ("`ShopError` is a kind of `EmptyOrder`", f"{FEES}:34-39", "other way round"),
        ("`limit` defaults to 0", "queue.js:1-4", "limit || 10"),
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

    assert verdict(caller, callee).is_kept
    assert "other way round" in verdict(callee, caller).reason


@pytest.mark.parametrize(
    ("text", "place", "verdict"),
    [
        ("`GRACE_DAYS` is 3", "3-7", "supported"),
        ('`CURRENCY` is `"EUR"`', "3-7", "supported"),
        ("`invoice_total` calls `validate` and `late_fee`", "16-21", "supported"),
        ("`invoice_total` is called by `checkout`", "30-31", "supported"),
        ("`EmptyOrder` extends `ShopError`", "38-39", "supported"),
        ("`GRACE_DAYS` is 3 for new customers", "3-7", "unconfirmed"),
        ("`invoice_total` calls `validate` for empty orders", "16-21", "unconfirmed"),
        ("`invoice_total` calls `late_fee`", "17-19", "unconfirmed"),
        ("`validate` returns `True` when `locked` is set", "24-27", "unconfirmed"),
        ("An order with no items is silently billed", "17-18", "unconfirmed"),
        ("Orders that raise this are safe", "38-39", "unconfirmed"),
    ],
)
def test_only_a_computed_fact_about_code_is_supported(check, text, place, verdict):
    sentence = check(f"{text} ({FEES}:{place}).")
    by = "computed" if verdict == "supported" else ""
    assert (sentence.verdict, sentence.checked_by) == (verdict, by)
