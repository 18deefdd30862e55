import pytest

from tests.reading.checks import read_part

MARKDOWN = """---
# not a heading
title: Guide
---
# Guide

## [Install](https://example.org) `now` ##
````sh
# not a heading
```
# still code
````
<!--
# hidden
-->
#hashtag

### On C#
Text.

Usage
-----
- item
---

Appendix
========
End.
"""

RST = """=====
Guide
=====

Intro.

.. _install:

Install :mod:`it`
=================

Example::

    Not a title
    -----------

--------

Details
~~~~~~~
Text.

Usage
=====
End.
"""


def outline(path: str, text: str) -> list[tuple[int, str]]:
    return [(passage.start_line, passage.heading) for passage in read_part(path, text).passages]


def test_markdown_keeps_its_heading_path() -> None:
    assert outline("a.md", MARKDOWN) == [
        (1, ""),
        (5, "Guide > Install now"),
        (18, "Guide > Install now > On C#"),
        (21, "Guide > Usage"),
        (26, "Appendix"),
    ]


@pytest.mark.parametrize("path", ["a.rst", "a.txt", "README"])
def test_underlined_titles_give_a_heading_path(path: str) -> None:
    assert outline(path, RST) == [
        (1, "Guide"),
        (7, "Guide > Install it"),
        (19, "Guide > Install it > Details"),
        (23, "Guide > Usage"),
    ]


def test_every_passage_of_a_long_section_has_its_heading() -> None:
    headings = [heading for _, heading in outline("a.md", "# Long\n" + "A paragraph.\n\n" * 300)]
    assert len(headings) > 2
    assert set(headings) == {"Long"}


def test_comments_in_configuration_are_not_headings() -> None:
    assert outline("a.yaml", "# Settings\nkey: value\n---\n") == [(1, "")]
