import pytest

from codeloupe.planning.locating.request import Part, read_request

TEMPLATED = """[Bug]: Coupons apply twice
<!-- Thank you! Please
search first. -->
- [x] I have searched the existing issues
- [ ] Refund the second use
### Describe the bug
The total is too low.
![screen](https://x.example/a.png)
**Steps to reproduce:**
```python
redeem(coupon)
```
### Environment
- OS: Ubuntu
- Database: Postgres

It began after the move to a new server.
httpx 0.27.0
### Additional context
_No response_
"""


def test_only_the_reporters_own_words_are_kept():
    request = read_request(TEMPLATED)
    assert [(part, line.strip()) for part, line in request.lines] == [
        (Part.TITLE, "Coupons apply twice"),
        (Part.PROSE, "- [ ] Refund the second use"),
        (Part.PROSE, "The total is too low."),
        (Part.CODE, "redeem(coupon)"),
        (Part.PROSE, "It began after the move to a new server."),
    ]


@pytest.mark.parametrize("typed", ["Version", "Screenshots", "UTF-8 names are mangled"])
def test_a_short_request_is_not_taken_for_boilerplate(typed):
    assert read_request(typed).text(Part.TITLE) == typed


def test_a_requirements_number_is_no_keyword():
    assert read_request("**PS-10** Extend it").text(Part.TITLE).strip() == "Extend it"


def test_a_long_paragraph_has_its_first_sentence_as_title():
    assert (
        read_request("Fees are wrong. " + "More words. " * 40).text(Part.TITLE) == "Fees are wrong."
    )
