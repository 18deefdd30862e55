import pymupdf
import pytest

from codeloupe.reading.documents.pdf.characters import raw_lines
from codeloupe.reading.documents.pdf.hyphens import LineJoiner
from codeloupe.reading.documents.pdf.words import page_text
from tests.reading.documents.pdfs import LEADING, html_pdf, lines, pdf_of, read, write

LEFT = [
    "The supplier shall keep every record",
    "for seven years and hand it over",
    "within ten days of a request.",
]
RIGHT = [
    "The buyer will pay each invoice in",
    "full within thirty days of the date",
    "on which it was first received.",
]
TOPICS = ["Backups run nightly.", "Keys rotate yearly.", "Logs are kept.", "Staff are vetted."]


def test_a_paragraph_or_list_item_is_one_line():
    document = pdf_of(
        "The system shall export every report that the user can see to\n"
        "Excel and to PDF.\n\n"
        "It shall also:\n"
        "a) record each export together with the name of the user and\n"
        "the time;\n"
        "b) notify the owner."
    )
    assert lines(document) == [
        "The system shall export every report that the user can see to Excel and to PDF.",
        "It shall also:",
        "a) record each export together with the name of the user and the time;",
        "b) notify the owner.",
    ]


@pytest.mark.parametrize("stored", ["by column", "right first", "across"])
def test_columns_are_read_one_after_the_other_however_they_are_stored(stored):
    left = [(72, row, text) for row, text in enumerate(LEFT)]
    right = [(320, row, text) for row, text in enumerate(RIGHT)]
    across = sorted(left + right, key=lambda item: item[1])
    document = pdf_of("")
    write(document[0], "Terms that bind both of the parties", x=170, y=120, size=16)
    for x, row, text in {"by column": left + right, "right first": right + left, "across": across}[
        stored
    ]:
        write(document[0], text, x, 150 + row * LEADING)
    assert lines(document) == [
        "Terms that bind both of the parties",
        " ".join(LEFT),
        " ".join(RIGHT),
    ]


def test_a_heading_below_two_columns_is_read_after_both():
    document = pdf_of("\n".join(LEFT))
    write(document[0], "Disputes", y=220, font="hebo")
    write(document[0], "\n".join(RIGHT), x=320)
    write(
        document[0], "Any dispute goes first to mediation and only then to a court of law.", y=236
    )
    assert lines(document)[1:3] == [" ".join(RIGHT), "Disputes"]


def test_a_sentence_continues_in_the_next_column():
    document = pdf_of("\n".join(LEFT).removesuffix("."))
    write(
        document[0], "made by the buyer or by any of the\nauditors that the buyer appoints.", x=320
    )
    assert len(lines(document)) == 1
    assert "of a request made by the buyer" in lines(document)[0]


@pytest.mark.parametrize(
    ("wrapped", "elsewhere", "joined"),
    [
        (["the require-", "ments"], "", "the requirements"),
        (["a third-", "party tool"], "", "a third-party tool"),
        (["in-", "house"], "built in-house", "in-house"),
        (["data-", "base"], "the data of the base in a database", "database"),
        (["state-of-the-", "art"], "", "state-of-the-art"),
        (["non-", "US staff"], "", "non-US staff"),
        (["FIPS 140-", "2"], "", "FIPS 140-2"),
        (["pre-", "and post-award"], "", "pre- and post-award"),
        (["https://example.org/case-", "files"], "", "https://example.org/case-files"),
        (["a one-", "time code"], "", "a one-time code"),
        (["the con-", "tractor"], "", "the contractor"),
        (["a multi-", "tenant host"], "", "a multi-tenant host"),
        (["die Verein-", "barung"], "", "die Vereinbarung"),
        (["flight PK-", "LQP"], "", "flight PK-LQP"),
        (["one -", "two"], "", "one - two"),
    ],
)
def test_line_end_hyphens(wrapped, elsewhere, joined):
    assert LineJoiner([elsewhere, *wrapped]).join(wrapped) == joined


def test_a_rare_split_word_is_joined_in_a_long_file():
    others = [f"Clause {number} applies." for number in range(400)]
    wrapped = ["yearly main-", "tenance of cloud-", "hosted servers"]
    joined = LineJoiner([*others, *wrapped]).join(wrapped)
    assert joined == "yearly maintenance of cloud-hosted servers"


def test_a_word_split_by_a_page_break_is_whole_on_the_first_page():
    document = pdf_of("The supplier pays for all main-", "tenance of the lifts.")
    assert [part.text.strip() for part in read(document).parts] == [
        "The supplier pays for all maintenance",
        "of the lifts.",
    ]


@pytest.mark.parametrize(
    "numbers", [("7.1", "7.2"), ("(a)", "(b)"), ("Article 4", "Article 5"), ("8", "9")]
)
@pytest.mark.parametrize("pitch", [13, 24])
@pytest.mark.parametrize("numbers_first", [True, False])
def test_hanging_numbers_stay_with_their_clauses(numbers, pitch, numbers_first):
    document = pdf_of("")
    pieces = [(50, 0, numbers[0]), (50, 3, numbers[1])]
    pieces += [(170, row, text) for row, text in enumerate([*LEFT, *RIGHT])]
    for x, row, text in pieces if numbers_first else sorted(pieces, key=lambda piece: piece[1]):
        write(document[0], text, x, 150 + row * pitch)
    assert lines(document) == [" ".join([numbers[0], *LEFT]), " ".join([numbers[1], *RIGHT])]


@pytest.mark.parametrize(
    "items",
    [
        ["The supplier shall keep backups.", "The supplier shall rotate keys."],
        ["Export of monthly reports", "Import of supplier prices", "Locking of idle screens"],
        [
            "keep the backups for a year;",
            "rotate the keys each month;",
            "vet all of the new staff.",
        ],
        [
            "Services that are included",
            "1. Hosting of the database",
            "2. Training of all the staff",
        ],
        ["Services that are included", "- hosting of the database", "- training of all the staff"],
        ["1 Hosting of the database", "2 Training of all the staff"],
    ],
)
def test_tightly_spaced_items_stay_apart(items):
    assert lines(pdf_of("\n".join(items))) == items


def test_bullets_that_are_drawn_open_items():
    items = ["hosting of the database", "training of all the staff"]
    document = pdf_of("\n".join(items))
    for row in range(2):
        document[0].draw_circle((63, 146.5 + row * LEADING), 1.8, color=None, fill=0)
    assert lines(document) == [f"• {item}" for item in items]


def test_a_soft_hyphen_that_takes_no_room_is_dropped():
    (line,) = raw_lines(pdf_of("maintenance")[0])
    chars = line["spans"][0]["chars"]
    chars.insert(4, {"c": "\xad", "bbox": chars[4]["bbox"]})
    assert page_text([line]).lines[0].text == "maintenance"


def test_ligatures_and_invisible_characters_are_mended():
    assert lines(html_pdf("The o\ufb03ce \ufb01les its\u200b report on&nbsp;time.")) == [
        "The office files its report on time."
    ]


def test_a_footnote_mark_does_not_fuse_with_a_number():
    document = html_pdf("It costs 4,500<sup>2</sup> from the 1<sup>st</sup> day.<sup>3</sup> Pay.")
    assert lines(document) == ["It costs 4,500^2 from the 1st day. ^3 Pay."]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_turned_pages_and_turned_text(angle):
    upright = pdf_of("\n".join([*LEFT, "", *RIGHT]))
    document = pymupdf.open()
    page = document.new_page()
    page.show_pdf_page(page.rect, upright, rotate=angle)
    upright[0].set_rotation(angle)
    assert lines(document) == lines(upright) == [" ".join(LEFT), " ".join(RIGHT)]


def test_vertical_japanese_is_joined_from_right_to_left():
    document = pdf_of("")
    for x, column in [(400, "利用者は毎月の報告書を画面から"), (380, "出力できる。")]:
        for row, character in enumerate(column):
            write(document[0], character, x, 150 + row * 14, size=14, font="japan")
    assert lines(document) == ["利用者は毎月の報告書を画面から出力できる。"]


@pytest.mark.parametrize(
    "text",
    [
        "המערכת תשמור 30 קבצים בכל יום",
        "يجب أن يحفظ 30 من عقود شهر مارس",
        "שלום Open Data עולם גדול",
    ],
)
def test_right_to_left_text_is_in_spoken_order(text):
    assert lines(html_pdf(f'<p dir="rtl">{text}</p>')) == [text]


def test_running_lines_are_kept_once_and_give_the_printed_number():
    document = pdf_of("Cover", *TOPICS)
    for number, page in enumerate(list(document)[1:], 1):
        write(page, "Harbour Authority tender", y=40)
        write(page, f"Confidential - Page {number} of 4", y=810)
        write(page, "DRAFT", 200, 300, 60, morph=(pymupdf.Point(200, 300), pymupdf.Matrix(45)))
    parts = read(document).parts[1:]
    assert [part.text.splitlines() for part in parts] == [
        *([topic] for topic in TOPICS[:3]),
        [TOPICS[3], "Harbour Authority tender", "Confidential - Page 4 of 4", "DRAFT"],
    ]
    assert [(part.page, part.page_label) for part in parts] == [
        (2, "1"),
        (3, "2"),
        (4, "3"),
        (5, "4"),
    ]


def test_body_text_that_differs_only_in_a_number_is_kept():
    document = pdf_of("", "", "")
    for number, page in enumerate(document, 1):
        write(page, f"Section {number}\nDelivery {number} is due in spring.", y=60)
        write(page, str(number), 300, 810)
    assert lines(document, 2) == ["Section 2", "Delivery 2 is due in spring."]
    assert read(document).parts[1].page_label == ""


def test_stored_page_labels_are_shown_where_they_differ():
    document = pdf_of(*TOPICS[:3])
    document.set_page_labels(
        [{"startpage": 0, "style": "r"}, {"startpage": 2, "style": "D", "firstpagenum": 3}]
    )
    assert [part.page_label for part in read(document).parts] == ["i", "ii", ""]


def test_the_heading_path_carries_across_pages():
    document = pdf_of("\n\n\n" + "\n".join(LEFT), "\n".join(RIGHT))
    write(document[0], "2 Security", y=130, size=16, font="hebo")
    write(document[0], "2.1 Records", y=165, font="hebo")
    write(document[1], "3 Price", y=300, size=16, font="hebo")
    write(document[1], "Prices are fixed.", y=330)
    assert [(part.page, p.heading) for part in read(document).parts for p in part.passages] == [
        (1, "2 Security > 2.1 Records"),
        (2, "2 Security > 2.1 Records"),
        (2, "3 Price"),
    ]


def test_form_values_stand_next_to_their_labels():
    document = pdf_of("Company name:\n\nInsured\n\nBonded")
    fields = [
        (pymupdf.PDF_WIDGET_TYPE_TEXT, (170, 138, 300, 154), "Birch Ltd"),
        (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, (55, 168, 67, 180), True),
        (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, (55, 196, 67, 208), False),
    ]
    for number, (kind, box, value) in enumerate(fields):
        widget = pymupdf.Widget()
        widget.field_name, widget.field_type, widget.field_value = f"f{number}", kind, value
        widget.rect, widget.text_fontsize = pymupdf.Rect(box), 11
        document[0].add_widget(widget)
    assert lines(document) == ["Company name: Birch Ltd", "☒ Insured", "☐ Bonded"]
