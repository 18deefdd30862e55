import pymupdf
import pytest

from tests.reading.documents.pdfs import lines, pdf_of, write


def with_sign(font: str, code: str, stored: str = "", name: str = ""):
    """ "Limit", one sign and "50". The file may name the font otherwise, and say what `code` is."""
    document = pdf_of("Limit")
    write(document[0], code, 99, font=font)
    write(document[0], "50", 112)
    xref = document[0].get_fonts()[-1][0]
    if name:
        document.xref_set_key(xref, "BaseFont", f"/{name}")
    if stored:
        table = document.get_new_xref()
        document.update_object(table, "<<>>")
        mapping = f"1 beginbfchar <{ord(code):02x}> <{ord(stored):04x}> endbfchar"
        ranges = "1 begincodespacerange <00> <ff> endcodespacerange"
        document.update_stream(table, f"begincmap {ranges} {mapping} endcmap".encode())
        document.xref_set_key(xref, "ToUnicode", f"{table} 0 R")
    return pymupdf.open(stream=document.tobytes())


@pytest.mark.parametrize(
    ("font", "code", "stored", "name", "shown"),
    [
        ("symb", "\xa3", "", "", "≤"),
        ("symb", "\xae", "", "", "→"),
        ("symb", "\xb3", "\uf0b3", "", "≥"),
        ("symb", "m", "µ", "", "µ"),
        ("symb", "\xb4", "\xd7", "", "\xd7"),
        ("zadb", "4", "", "", "✔"),
        ("zadb", "8", "\uf038", "", "✘"),
        ("zadb", "o", "", "", "☐"),
        ("cour", "x", "\uf0fe", "ABCDEF+Wingdings-Regular", "☑"),
        ("cour", "\xa8", "", "Wingdings", "☐"),
        ("cour", "x", "\ue123", "", "\ufffd"),
    ],
)
def test_a_sign_is_read_as_it_is_shown(font, code, stored, name, shown):
    assert lines(with_sign(font, code, stored, name)) == [f"Limit {shown} 50"]
