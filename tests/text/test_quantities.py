import pytest

from codeloupe.text.dates import find_dates, find_days
from codeloupe.text.quantities import find_quantities, numbers_in_code


def values(text):
    return [(quantity.value, quantity.unit) for quantity in find_quantities(text)]


def only(text):
    (quantity,) = find_quantities(text)
    return quantity


@pytest.mark.parametrize(
    "written",
    ["15 minutes", "fifteen minutes", "Fifteen mins", "a quarter of an hour", "a quarter-hour",
     "fifteen (15) minutes", "a 15-minute"],
)  # fmt: skip
def test_a_duration_is_one_quantity_however_it_is_written(written):
    assert values(f"It locks for {written} each time.") == [(15, "minute")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("two hundred and fifty thousand users", [(250_000, "")]),
        ("twenty-five percent", [(25, "percent")]),
        ("a hundred days", [(100, "day")]),
        ("between five and ten seconds", [(5, ""), (10, "second")]),
        ("two point five seconds", [(2.5, "second")]),
        ("a thirty second timeout", [(30, "second")]),
        ("half an hour", [(30, "minute")]),
        ("three quarters of an hour", [(45, "minute")]),
        ("an hour and a half", [(90, "minute")]),
        ("two and a half days", [(2.5, "day")]),
        ("within an hour", [(1, "hour")]),
        ("1.5 million, 1,200, 0x1F and -3", [(1.5e6, ""), (1200, ""), (31, ""), (-3, "")]),
        ("someone often attends once a day, in the first quarter of the year", []),
        ("REQ-12 gives 4xx for sha256", []),
    ],
)
def test_numbers_in_words_and_digits(text, expected):
    assert values(text) == expected


def test_positions_and_currency():
    text = "By 3 May 2025 pay USD 2k within ten working days."
    date, money, period = find_quantities(text)
    assert [text[q.start : q.end] for q in (date, period)] == ["3 May 2025", "ten working days"]
    assert [q.dimension for q in (date, money, period)] == ["date", "money", "time"]
    assert (money.value, money.currency, period.day_kind) == (2000, "USD ", "business")


@pytest.mark.parametrize(
    ("claimed", "stated", "agrees"),
    [
        ("a quarter of an hour", "900 seconds", True),
        ("15 minutes", "900000", True),
        ("15 minutes", "15 seconds", False),
        ("60 bytes", "1 minute", False),
        ("1 MB", "1048576", True),
        ("5 business days", "5 calendar days", False),
        ("May 2025", "2025-05-03", True),
        ("3 May 2025", "May 2025", False),
        ("4 March 2020", "3/4/2020", True),
    ],
)
def test_agreement(claimed, stated, agrees):
    assert only(claimed).agrees_with(only(stated)) is agrees


def test_a_quantity_converts_to_the_units_that_code_may_use():
    assert {0.25, 15, 900, 900_000} <= only("fifteen minutes").equivalents
    assert only("20%").equivalents == {20, 0.2}
    assert not only("20").equivalents
    assert only("12 months").magnitude == only("one year").magnitude


def test_code_states_numbers_as_products_and_shifts():
    assert numbers_in_code("a = 15 * 60; b = 1 << 10; sha256(1_000)") == {
        15, 60, 900, 1, 10, 1024, 1000
    }  # fmt: skip


def test_a_date_keeps_every_reading_and_invents_no_part():
    found = find_dates("On 3/4/2020, Sept. 5th or in May 2021. You may 5 times. May we?")
    assert [date.readings for date in found] == [
        ((2020, 3, 4), (2020, 4, 3)),
        ((None, 9, 5),),
        ((2021, 5, None),),
    ]


def test_a_full_date_includes_its_weekday_time_and_range():
    text = "Due Friday, March 7, 2025 at 2:00 PM EST; visits 3-5 may 2025; start in June 2025."
    assert [date.text for date in find_days(text)] == [
        "Friday, March 7, 2025 at 2:00 PM EST",
        "3-5 may 2025",
    ]


def test_letters_that_match_only_when_case_is_ignored_are_no_numbers():
    assert values("ſix, fıve, half a mınute, ſeptember") == []
