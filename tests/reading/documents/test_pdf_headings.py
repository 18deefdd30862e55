import pytest

from tests.reading.documents.pdfs import pdf_of, read, write


@pytest.mark.parametrize(
    "paths",
    [
        ["Scope", "GDPR", "Price"],
        ["EVALUATION", "EVALUATION > Price", "Appendix A", "Appendix A > Forms"],
        ["INSTRUCTIONS", "INSTRUCTIONS > Format", "FEES", "FEES > Travel"],
    ],
)
def test_in_one_type_capitals_open_a_chapter_but_swallow_no_sibling(paths):
    document = pdf_of("")
    for at, path in enumerate(paths):
        write(document[0], path.rpartition(" > ")[2], y=130 + 80 * at, size=16, font="hebo")
        write(document[0], "The supplier shall keep every record for a year.", y=160 + 80 * at)
    assert [passage.heading for passage in read(document).parts[0].passages] == paths
