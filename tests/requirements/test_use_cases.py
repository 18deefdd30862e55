import pymupdf

from tests.requirements.documents import excel, extracted, word

CASES = [("UC-1", "Borrow a book", "lends"), ("UC-2", "Return a book", "shelves")]
AFTER = "The system shall keep a log."


def fields(own_id, name, verb):
    return [
        ["Use case ID", own_id],
        ["Name", name],
        ["Actors", "Member"],
        ["Preconditions", "The member must be signed in."],
        ["Flow of events", f"1. The member scans it.\n2. The system {verb} it."],
        ["Postconditions", "The loan is up to date."],
    ]


def lines(case):
    return [
        f"{name}:{chr(10) if chr(10) in value else ' '}{value}" for name, value in fields(*case)
    ]


def markdown(form):
    return "# Library\n\n## Use cases\n\n" + "\n\n".join([*map(form, CASES), AFTER])


def with_bold_fields(case):
    body = (f"**{name}:**\n\n{value}" for name, value in fields(*case)[2:])
    return "\n\n".join([f"### {case[0]}: {case[1]}", *body])


def with_subheadings(case):
    body = (f"#### {name}\n{value}" for name, value in fields(*case)[2:])
    return "\n\n".join([f"### {case[1]} ({case[0]})", "A member comes to the desk.", *body])


def as_table(case):
    first, *rest = (
        f"| {name} | {value.replace(chr(10), '<br>')} |" for name, value in fields(*case)
    )
    return "\n".join([first, "|---|---|", *rest])


def printed(html):
    document = pymupdf.open()
    style = "td {border: 1px solid black; padding: 4px} table {border-collapse: collapse}"
    page = document.new_page()
    page.insert_htmlbox((50, 50, 545, 790), f"{html}<p>{AFTER}</p>", css=style)
    return document.tobytes()


def html_table(case):
    rows = (f"<tr><td>{name}</td><td>{value}</td></tr>" for name, value in fields(*case))
    return f"<table>{''.join(rows)}</table><br>"


def paragraphs(case):
    return [line for field in lines(case) for line in field.split("\n")]


FORMS = {
    "bold.md": lambda: markdown(with_bold_fields),
    "headings.md": lambda: markdown(with_subheadings),
    "table.md": lambda: markdown(as_table),
    "plain.txt": lambda: "\n\n".join([*("\n".join(lines(case)) for case in CASES), AFTER]),
    "tables.docx": lambda: word(*(fields(*case) for case in CASES), ("Normal", AFTER)),
    "prose.docx": lambda: word(
        *(("Normal", line) for case in CASES for line in paragraphs(case)), ("Normal", AFTER)
    ),
    "tables.pdf": lambda: printed("".join(map(html_table, CASES))),
    "prose.pdf": lambda: printed("".join(f"<p>{p}</p>" for c in CASES for p in paragraphs(c))),
}


def assert_whole(found):
    for requirement, (own_id, name, verb) in zip(found, CASES, strict=True):
        assert (requirement.own_id, requirement.level) == (own_id, "must"), requirement.path
        for part in (name, "Member", "signed in", f"The system {verb} it.", "up to date"):
            assert part in requirement.statement


def test_a_use_case_is_one_requirement_with_its_own_id(bench, project):
    everything = extracted(bench, project, {path: make() for path, make in FORMS.items()})
    for path in FORMS:
        *found, after = (requirement for requirement in everything if requirement.path == path)
        assert_whole(found)
        assert after.statement == AFTER, path


def test_a_sheet_may_have_a_use_case_in_each_row(bench, project):
    rows = [[value for _, value in fields(*case)] for case in CASES]
    header = [name for name, _ in fields(*CASES[0])]
    assert_whole(extracted(bench, project, {"cases.xlsx": excel([header, *rows])}))


def test_a_test_case_is_no_use_case(bench, project):
    text = "# TC-1 Login\n\nPreconditions: none\n\nSteps:\n\n1. Open the page.\n2. Sign in.\n"
    assert extracted(bench, project, {"plan.md": text}) == []


def test_a_field_may_have_its_value_on_the_next_line(bench, project):
    text = "\n".join(f"{name}:\n{value}" for name, value in fields(*CASES[0]))
    [case] = extracted(bench, project, {"cases.txt": text.replace("loan is", "loan must be")})
    assert (case.id, case.text[-28:]) == ("UC-1", "The loan must be up to date.")
