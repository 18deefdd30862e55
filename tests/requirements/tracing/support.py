"""A small library system and its specification."""

import json
import re
import time

LOANS = """\
LOAN_DAYS = 21


def renew_loan(loan):
    if loan.renewals >= 2:
        raise ValueError("renewal refused")
    loan.renewals += 1
    loan.due = due_date(loan.due)


def due_date(start):
    return start.plus(days=LOAN_DAYS)
"""
FINES = """\
def overdue_fine(loan, today):
    late_days = today - loan.due
    return late_days * 25
"""
MEMBERS = """\
import hashlib


def store_password(member, password):
    member.password_hash = hashlib.scrypt(password, salt=member.salt)
"""
CODE = {
    "library/loans.py": LOANS,
    "library/fines.py": FINES,
    "library/members.py": MEMBERS,
    "library/shelves.py": "def shelf_mark(book):\n    return book.subject[:3] + book.author[:3]\n",
    "tests/test_loans.py": "from library.loans import renew_loan\n\n\n"
    "def renew(loan):\n    renew_loan(loan)\n\n\n"
    "def test_a_third_renewal_is_refused(loan):\n    renew(loan)\n",
}

RENEW = "The system shall refuse to renew a loan after 2 renewals."
FINE = "The system shall compute an overdue fine of 25 cents for each late day of a loan."
PASSWORD = "The system shall store the password of a member as a salted hash."
BARCODE = "The system shall print a barcode label on a thermal printer."
STAFF = "The contractor shall provide a project manager with five years of experience."


def specification(*requirements):
    return "# Library\n\n## Requirements\n\n" + "\n\n".join(requirements) + "\n"


SPEC = specification(
    *(f"**L-{n}** {text}" for n, text in enumerate((RENEW, FINE, PASSWORD, BARCODE, STAFF), 1))
)


def matrix(bench):
    return bench.reviews.matrix("spec", "code")


def asked(messages):
    """Each requirement in a prompt: its letter, its text and the number of its first excerpt."""
    pattern = r'<requirement id="(\w)">\n(.*?)\n</requirement>\s*<evidence for="\w">\n\[(\d+)]'
    return re.findall(pattern, messages[1].text, re.DOTALL)


REASONS = {
    RENEW: "`renew_loan` raises `ValueError` when `loan.renewals` is 2 or more",
    FINE: "`overdue_fine` returns `late_days` times 25",
    PASSWORD: "`store_password` hashes the password with `hashlib.scrypt`",
}


def judging(verdict="met", reason=None, lacking="", look=()):
    """A model that gives every requirement this verdict, citing its first excerpt."""

    def reply(messages):
        items = [
            {"requirement": letter, "verdict": verdict, "lacking": lacking, "links": [int(first)]}
            | {"reason": f"{reason or REASONS.get(text, 'It does')} [{first}].", "look": look}
            for letter, text, first in asked(messages)
        ]
        return json.dumps({"judgements": items})

    return reply


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
