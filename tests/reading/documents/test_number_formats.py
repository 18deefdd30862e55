import pytest

from codeloupe.reading.documents.office.number_formats import formatted_number, formatted_text

ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'
MARCH_2027 = 46447


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (12.5, 'General" kg"', "12.5 kg"),
        (250, '0" ms"', "250 ms"),
        (250, r"0\ \k\m", "250 km"),
        (30, "0 days", "30 days"),
        (30, "USD 0.00", "USD 30.00"),
        (30, "Rs.#,##0", "Rs.30"),
        (30, r"0 k\r.", "30 kr."),
        (0.5, ".00", "0.50"),
        (3, r"\1\.00", "1.03"),
        (5, '0"%"', "5%"),
        (3, '"a;b "0', "a;b 3"),
        (0.25, "0%", "25%"),
        (0.5, "#.00", "0.50"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (1234.5, ACCOUNTING, "$1,234.50"),
        (0, ACCOUNTING, "$-"),
        (980, "[$SEK-41D] #,##0", "SEK 980"),
        (980, r"#,##0.00\ [$zł-415]", "980.00 zł"),
        (980, '"NZ$"0', "NZ$980"),
        (7, '"REQ-"000', "REQ-007"),
        (2134, "00000", "02134"),
        (5550123456, r"\(###\) ###-####", "(555) 012-3456"),
        (2500000, '0.0,,"M"', "2.5M"),
        (45000, '#,##0," k"', "45 k"),
        (45500, '0,.0"k"', "45.5k"),
        (1500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "1.5K"),
        (15, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "15"),
        (1, '"Yes";"Yes";"No"', "Yes"),
        (0, '"Yes";"Yes";"No"', "No"),
        (2.75, '# ?/?" in"', "2 3/4 in"),
        (1 / 3, "# ??/??", "1/3"),
        (2.5, "?/8", "20/8"),
        (4, "# ?/?", "4"),
        (12000, "0.00E+00", "1.20E+04"),
        (0.00047, "##0.0E+0", "470.0E-6"),
        (9, ";;;", ""),
        (9, "@", "9"),
    ],
)
def test_a_number_reads_as_excel_shows_it(value, code, text):
    assert formatted_number(value, code) == text


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("[$€-407]#,##0;(#,##0)", "-€1,200"),
        (ACCOUNTING, "-$1,200.00"),
        ("0;[Red]0", "-1200"),
        ("+0;-0", "-1200"),
        ("▲0;(0)", "-1200"),
        ('0" h";(0" min")', "-1200 min"),
        ('0" owed";0" in credit"', "1200 in credit"),
        ('0" h";-0" min"', "-1200 min"),
    ],
)
def test_a_negative_number_stays_negative(code, text):
    assert formatted_number(-1200, code) == text


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.9995, "0%", "99.95%"),
        (0.9999999, "0.0%", "99.99999%"),
        (2999 / 3000, "0%", "99.97%"),
        (0.00002, "0.00", "0.00002"),
        (1234567, '0.0,,"M"', "1.234567M"),
        (100 / 3, "0.00", "33.33"),
        (2 / 3, "0", "0.667"),
        (0.3, "# ?/?", "0.3"),
        (1.5 / 24, '[h]" h"', "1:30:00"),
        (1.5, "h:mm", "36:00:00"),
    ],
)
def test_rounding_never_makes_another_number(value, code, text):
    assert formatted_number(value, code) == text


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (MARCH_2027, "dd/mm/yy", "2027-03-01"),
        (MARCH_2027, "[$-F800]dddd, mmmm dd, yyyy", "2027-03-01"),
        (MARCH_2027, "mmm-yy", "2027-03"),
        (MARCH_2027, "dddd", "Monday"),
        (MARCH_2027 + 17 / 24, 'd/m/yyyy h:mm" UTC"', "2027-03-01 17:00 UTC"),
        (17.5 / 24, "h:mm AM/PM", "5:30 PM"),
        (MARCH_2027, '[$-411]ggge"年"m"月"d"日"', "2027-03-01"),
        (1.5, "[h]:mm", "36:00"),
        (2.25, 'd" days "h:mm', "2 days 6:00"),
        (90 / 1440, '[m]" min"', "90 min"),
        (90 / 1440, 'h" h "mm" min"', "1 h 30 min"),
        (75.25 / 86400, "mm:ss.00", "01:15.25"),
        (1e12, "yyyy-mm-dd", "1000000000000"),
    ],
)
def test_dates_and_durations(value, code, text):
    assert formatted_number(value, code) == text


def test_dates_may_count_from_1904():
    assert formatted_number(MARCH_2027 - 1462, "d-mmm-yy", from_1904=True) == "2027-03-01"


def test_text_takes_the_words_of_its_own_section_only():
    assert formatted_text("ten", '@" seats"') == "ten seats"
    assert formatted_text("ten", '0" ms"') == formatted_text("ten", ACCOUNTING) == "ten"
