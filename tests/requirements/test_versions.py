import random
from dataclasses import replace

from codeloupe.requirements.model import Requirement
from codeloupe.requirements.versions.comparison import compare


def requirement(own_id, text, level="must"):
    place = {"source": "s", "path": "p", "start_line": 1, "end_line": 1}
    return Requirement(
        **place, text=text, id=own_id or text, own_id=own_id, level=level, category="functional"
    )


def test_an_insertion_that_renumbers_the_rest_is_one_addition():
    texts = ["The app shall print receipts.", "The app shall\nexport orders."]
    old = [requirement(f"R-{n}", text) for n, text in enumerate(texts, 1)]
    texts = ["The app shall encrypt backups.", texts[0], "The app shall export orders."]
    new = [requirement(f"R-{n}", text) for n, text in enumerate(texts, 1)]
    found = compare(old, new)
    assert (found.added, found.removed, found.changed, found.unchanged) == ((new[0],), (), (), 2)


def test_a_change_shows_its_words_and_names_a_new_figure_and_level():
    old = requirement("", "Pages should load within 3 seconds on a phone.", "should")
    new = requirement("", "Pages must load within 2 seconds on a phone.")
    [change] = compare([old], [new]).changed
    assert change.notes == ("should → must", "a figure changed")
    assert [run.text for run in change.runs if run.edit == "added"] == ["must", "2"]


def test_a_reused_id_with_other_words_is_a_removal_and_an_addition():
    old = requirement("R-1", "The system shall print paper receipts.")
    new = requirement("R-1", "The system shall encrypt nightly backups.")
    found = compare([old], [new])
    assert (found.removed, found.added) == ((old,), (new,))


def test_random_edits_are_recovered_whatever_the_order():
    rng = random.Random(3)
    words = [f"word{number}" for number in range(400)]
    for _ in range(30):
        made = [requirement("", f"It shall {' '.join(rng.sample(words, 9))}") for _ in range(24)]
        added, removed, edited, kept = made[:3], made[3:7], made[7:12], made[12:]
        new = [*added, *kept, *(replace(r, text=f"{r.text} daily") for r in edited)]
        rng.shuffle(new)
        found = compare([*removed, *edited, *kept], new)
        assert (set(found.added), set(found.removed)) == (set(added), set(removed))
        assert {change.old for change in found.changed} == set(edited)
        assert found.unchanged == len(kept)
