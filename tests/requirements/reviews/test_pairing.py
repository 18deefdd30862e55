import random

import pytest

from codeloupe.requirements.model import Category, Level, Requirement
from codeloupe.requirements.reviews.model import Review
from codeloupe.requirements.reviews.pairing import ReviewPairer, same_words

DELETE = "The system shall allow managers to delete orders."
LOCK = "The system shall lock an account for 15 minutes after five failed sign-in attempts."
LONG = (
    "The admin portal shall allow regional store managers to delete orders from the history "
    "screen once they have entered their password and a reason."
)


def document(name, *lines):
    """A line is a statement, or an id, a statement and perhaps a heading."""
    requirements = []
    for number, line in enumerate(lines):
        own_id, text, *heading = ("", line) if isinstance(line, str) else line
        requirements.append(
            Requirement(
                source="spec",
                path="spec.md",
                start_line=1,
                end_line=1,
                level=Level.MUST,
                category=Category.FUNCTIONAL,
                own_id=own_id,
                id=own_id or f"{name}-{number}",
                text=text,
                heading="".join(heading),
            )
        )
    return ReviewPairer(name, requirements), requirements


def followed(old, new, reviewed=0):
    """The position in `new` to which the review of one requirement in `old` goes."""
    before, requirements = document("old", *old)
    one = requirements[reviewed]
    about = {"requirement_id": one.id, "own_id": one.own_id, "statement": one.statement}
    context = before.context_of(one.id, one.statement)
    review = Review(document="spec", source="code", context=context, **about)
    after, requirements = document("new", *new)
    found, orphans = after.pair([review])
    assert len(found) + len(orphans) == 1
    return next((at for at, one in enumerate(requirements) if one.id in found), None)


@pytest.mark.parametrize("own_id", ["", "R-1"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (DELETE, DELETE.replace("delete", "export")),
        (DELETE, DELETE.replace("orders", "invoices")),
        (DELETE, DELETE.replace("managers", "customers")),
        (DELETE, DELETE.replace("orders", "products")),
        (DELETE, LOCK),
        ("It shall let night clerks void a sale.", "It shall let night clerks split a sale."),
        (LONG, LONG.replace("delete", "export")),
        (LOCK, LOCK.replace("lock", "unlock")),
        ("Admins shall enable an account.", "Admins shall disable an account."),
        ("A member shall be able to sign in.", "A member shall be able to sign out."),
        ("Manager müssen Aufträge löschen können.", "Manager müssen Aufträge drucken können."),
    ],
)
def test_another_requirement_does_not_take_the_review_even_under_its_id(old, new, own_id):
    assert followed([(own_id, old)], [(own_id, new)]) is None


@pytest.mark.parametrize("own_id", ["", "R-1"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (LOCK, LOCK.replace("15 minutes", "2 hours").replace("five", "three")),
        (LOCK, LOCK.replace("shall", "should").replace("failed", "consecutive failed")),
        (DELETE, "Managers must be able to permanently delete an order."),
        (DELETE, DELETE.replace("orders", "orders within 30 days")),
        (LONG, LONG.replace("a reason", "a justification")),
    ],
)
def test_a_reworded_requirement_keeps_its_review(old, new, own_id):
    other = ("R-2" * bool(own_id), "The system shall allow managers to export orders.")
    assert followed([(own_id, old), other], [other, (own_id, new)]) == 1
    assert not same_words(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [(DELETE, DELETE.replace("delete", "remove")), (LOCK, LOCK.replace("failed", "unsuccessful"))],
)
def test_under_its_own_id_it_may_be_put_in_other_words(old, new):
    assert followed([("R-1", old)], [("R-1", new)]) == 0


def test_a_requirement_that_stood_beside_it_never_takes_its_review():
    drafts = DELETE.replace("orders", "draft orders after 5 days")
    assert followed([DELETE, drafts], [drafts]) is None
    assert followed([DELETE, drafts], [drafts.replace("5", "6")]) is None
    urgent, routine = (f"Priority {n} faults shall be fixed in {4 * n} hours." for n in (1, 2))
    assert followed([("R-1", urgent), ("R-2", routine)], [("R-1", routine)]) is None


def test_the_same_sentence_in_two_sections_is_two_requirements():
    fast = "The page shall load within 2 seconds."
    old = [("R-1", fast, "1 Search"), ("R-2", fast, "2 Checkout")]
    assert followed(old, [("R-1", fast, "1 Checkout")]) is None
    assert followed(old, [("R-1", fast, "1 Checkout"), ("R-2", fast, "2 Search")]) == 1


def test_another_reading_of_the_same_page_is_no_rewording():
    assert same_words(
        "4.2 The ﬁle shall be en- crypted (“AES”).", 'The file shall be encrypted ("AES")'
    )
    for one, other in (("1.5 s", "15 s"), ("≤ 5", "≥ 5"), ("-5 °C", "5 °C"), ("5 µs", "5 s")):
        assert not same_words(f"It shall be {one}.", f"It shall be {other}.")


@pytest.mark.parametrize("seed", range(20))
def test_after_any_deletion_and_renumbering_a_review_is_on_its_own_words_or_none(seed):
    chance = random.Random(seed)
    statements = [
        f"The system shall let {who} {verb} {what}."
        for who in ("managers", "clerks")
        for verb in ("delete", "export", "view", "print")
        for what in ("orders", "draft orders", "orders within 5 days", "orders within 9 days")
    ]
    old = chance.sample(statements, 16)
    new = chance.sample(old, 8)
    numbered = [[(f"R-{n}", text) for n, text in enumerate(texts)] for texts in (old, new)]
    for at, text in enumerate(old):
        assert followed(*numbered, at) == (new.index(text) if text in new else None)
