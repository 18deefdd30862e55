from codeloupe.reading.documents.common.passages import (
    DOCUMENT_PASSAGE_SIZE,
    Entry,
    Outline,
    part_of,
)

SENTENCE = "The supplier shall keep every record for seven years."


def texts(part):
    return [part.text[passage.start : passage.end] for passage in part.passages]


def test_passages_follow_headings_and_keep_them_with_their_text():
    outline = Outline()
    part = part_of(
        [
            outline.heading("Scope", 1),
            outline.heading("Hosting", 2),
            outline.body("In the EU."),
            outline.heading("Price", 1),
            outline.body("Fixed."),
            outline.heading("Stranded", 1),
        ]
    )
    assert [(p.heading, p.start_line, p.end_line) for p in part.passages] == [
        ("Scope > Hosting", 1, 3),
        ("Price", 4, 6),
    ]


def test_a_long_paragraph_is_cut_between_sentences():
    paragraph = " ".join([SENTENCE] * (DOCUMENT_PASSAGE_SIZE // 20))
    pieces = texts(part_of([Entry(paragraph)]))
    assert " ".join(pieces) == paragraph
    assert all(piece.endswith("years.") for piece in pieces)
    assert max(map(len, pieces)) <= DOCUMENT_PASSAGE_SIZE * 1.125


def test_a_crumb_joins_its_neighbour():
    full = "x" * DOCUMENT_PASSAGE_SIZE
    part = part_of([Entry("Note"), Entry(full), Entry(full), Entry("End.")])
    assert texts(part) == [f"Note\n{full}", f"{full}\nEnd."]
