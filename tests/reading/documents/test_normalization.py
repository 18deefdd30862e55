from codeloupe.reading.documents.common.normalization import one_line


def test_typesetting_characters_become_plain_ones():
    text = "\ufb01rm\u2011fixed\u00a0re\u00adquire\u200bments\r\n cafe\u0301"
    assert one_line(text) == "firm-fixed requirements café"


def test_characters_that_carry_meaning_are_kept():
    assert one_line("½ of 20 m² – “net”") == "½ of 20 m² – “net”"
