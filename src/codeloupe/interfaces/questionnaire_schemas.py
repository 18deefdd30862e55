"""The JSON schemas of a questionnaire. Add fields; rename and remove none."""

from pydantic import Field

from codeloupe.interfaces.schemas import Excerpt, Schema, Sentence
from codeloupe.questionnaires.model import Basis, Role, Status


class TableColumns(Schema):
    header_row: int = Field(description="The header's last row, or 0.")
    question: str = Field(description="A column's letter.")
    answers: dict[str, Role] = Field(description="By letter. With none, the table is left out.")


class QuestionTable(Schema):
    name: str
    columns: TableColumns
    titles: dict[str, str]
    questions: int
    left_out: list[str]


class AnswerField(Schema):
    column: str
    title: str
    role: Role
    options: list[str]
    existing: str = Field(description="What the file has there already.")


class BuyersQuestion(Schema):
    id: str
    number: str
    section: str
    text: str
    fields: list[AnswerField]


class DraftAnswer(Schema):
    basis: Basis
    text: str
    sentences: list[Sentence]
    model: str = Field(description="Empty if it is quoted.")
    notices: list[str]


class ApprovedAnswer(Schema):
    questionnaire: str
    question: str
    text: str
    choice: str
    cells: dict[str, str]
    approved_at: str
    evidence: list[Excerpt]
    look_again: list[str] = Field(description="Why it needs another look, if it does.")


class QuestionnaireItem(Schema):
    question: BuyersQuestion
    status: Status
    proposed: dict[str, str] = Field(description="What approving it as it stands would write.")
    draft: DraftAnswer | None
    approved: ApprovedAnswer | None
    offered: ApprovedAnswer | None = Field(description="From another questionnaire.")


class Questionnaire(Schema):
    name: str
    library: list[str]
    tables: list[QuestionTable]
    items: list[QuestionnaireItem]
    warnings: list[str]


class Drafting(Schema):
    done: int
    total: int
    is_running: bool
    error: str
