import textwrap
from email.message import EmailMessage

import pytest

from codeloupe.reading.documents.mail import read_mail
from codeloupe.reading.model import ReadOptions
from tests.support.files import write

WANTED = (
    "The café kiosk shall print a receipt for each payment within 2500 milliseconds, even "
    "when the Harbour Office is closed."
)


def message(body, **options):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = "Reçu", "buyer@example.test"
    mail.set_content(body, **options)
    return mail


def lines(mail):
    return read_mail(bytes(mail), ReadOptions()).parts[0].text.splitlines()


@pytest.mark.parametrize("cte", ["8bit", "quoted-printable", "base64"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-15"])
@pytest.mark.parametrize("width", [72, 500])
def test_every_encoding_and_wrapping_gives_the_same_lines(cte, charset, width):
    body = f"Hello,\n\n{textwrap.fill(WANTED, width)}\n1. Paper\n2. Ink\n"
    assert lines(message(body, cte=cte, charset=charset)) == [
        *("Reçu", "From: buyer@example.test", "Hello,", WANTED, "1. Paper", "2. Ink")
    ]


def test_flowed_and_quoted_lines_are_joined():
    mail = message("> Print \n> One receipt.\n\nAgreed.\n", params={"format": "flowed"})
    assert lines(mail)[2:] == ["Print One receipt.", "Agreed."]


def test_a_wrong_charset_label_loses_no_letter():
    raw = f"Content-Type: text/plain; charset=us-ascii\n\n{WANTED}".encode()
    assert lines(raw) == [WANTED]


def test_the_html_form_decides_what_is_struck_and_attachments_are_named():
    mail = message("Reply in 35 days.")
    mail.add_alternative("<p>Reply in <s>3</s>5 days.", subtype="html")
    mail.add_attachment(b"%PDF", "application", "pdf", filename="terms.pdf")
    mail.add_attachment(message("An earlier letter."))
    assert [lines(mail)[2], lines(mail)[-1]] == ["Reply in 5 days.", "An earlier letter."]
    assert read_mail(bytes(mail), ReadOptions()).problems == (
        "struck-out text was left out: “3”.",
        "attached files were not read: terms.pdf. Save them and add them.",
    )


def test_a_mail_gives_its_requirements(bench, project):
    bench.ingest(write(project, {"order.eml": bytes(message(WANTED, cte="base64"))}), "mail")
    assert [(r.statement, r.label) for r in bench.requirements("mail")] == [
        (WANTED, "order.eml, Reçu")
    ]
