"""The routes for questionnaires. Each docstring is that route's description."""

from typing import Annotated
from urllib.parse import quote

from fastapi import Path, Query, Response
from pydantic import Base64Bytes, Field

from codeloupe.errors import NotFoundError
from codeloupe.interfaces import questionnaire_schemas as schemas
from codeloupe.interfaces.http.bodies import Deleted, RequestBody, Text
from codeloupe.interfaces.http.routes import Bench, guarded_router

Name = Annotated[str, Path(description="A questionnaire's name.")]
_FILE = "application/octet-stream"
_NUMBER = "The buyer's number for it, or its id."

router = guarded_router()


class QuestionnaireFile(RequestBody):
    file_name: Text = Field(description="It ends in .xlsx, .xlsm or .docx.")
    content: Base64Bytes = Field(strict=False, description="The file, in Base64.")


class ColumnsRequest(RequestBody):
    table: Text
    header_row: int | None = Field(default=None, ge=0)
    question: Text | None = Field(default=None, description="A column's letter.")
    answers: dict[str, str] | None = Field(
        default=None, description="text, choice, tick or reference, by the column's letter."
    )


class DraftingRequest(RequestBody):
    sources: list[str] | None = Field(
        default=None, description="Your past work and code. By default, those of last time."
    )
    again: list[str] = Field(default=[], description="Draft only these questions, afresh.")


class AnswerApproval(RequestBody):
    question: Text = Field(description=_NUMBER)
    text: str | None = Field(default=None, description="By default, the one that is proposed.")
    choice: str | None = Field(default=None, description="Yes, No or another of its options.")
    cells: dict[str, str] = Field(default={}, description="Any answer column, by its letter.")


@router.get("/questionnaires")
def questionnaires(bench: Bench) -> list[str]:
    """List the questionnaires' names, the newest first."""
    return bench.questionnaires.names()


@router.post("/questionnaires", response_model=schemas.Questionnaire)
def add_questionnaire(bench: Bench, body: QuestionnaireFile) -> object:
    """Keep a buyer's Excel or Word file, and find its questions."""
    return bench.questionnaires.add(body.file_name, body.content)


@router.get("/questionnaires/{name}", response_model=schemas.Questionnaire)
def questionnaire(bench: Bench, name: Name) -> object:
    """Read its tables, and each question with its draft and its approved or earlier answer."""
    return bench.questionnaires.get(name)


@router.delete("/questionnaires/{name}")
def delete_questionnaire(bench: Bench, name: Name) -> Deleted:
    """Erase a questionnaire and its answers."""
    bench.questionnaires.delete(name)
    return Deleted(deleted=name)


@router.post("/questionnaires/{name}/columns", response_model=schemas.Questionnaire)
def set_questionnaire_columns(bench: Bench, name: Name, body: ColumnsRequest) -> object:
    """Correct how one table is read. What is left out stays as it is."""
    return bench.questionnaires.set_columns(name, **body.model_dump())


@router.post("/questionnaires/{name}/drafting", response_model=schemas.Drafting)
def start_drafting(bench: Bench, name: Name, body: DraftingRequest) -> object:
    """Start drafting the answers, in the background. It approves nothing."""
    return bench.questionnaires.start_drafting(name, body.sources, body.again)


@router.get("/questionnaires/{name}/drafting", response_model=schemas.Drafting)
def drafting(bench: Bench, name: Name) -> object:
    """Follow the drafting to its end or its error."""
    if (state := bench.questionnaires.drafting(name)) is None:
        raise NotFoundError(f"No drafting of {name} has been started.")
    return state


@router.delete("/questionnaires/{name}/drafting", response_model=schemas.Drafting)
def stop_drafting(bench: Bench, name: Name) -> object:
    """Stop the drafting. The drafts so far are kept."""
    bench.questionnaires.stop_drafting(name)
    return drafting(bench, name)


@router.post("/questionnaires/{name}/approvals", response_model=schemas.QuestionnaireItem)
def approve_answer(bench: Bench, name: Name, body: AnswerApproval) -> object:
    """Approve the answer to one question, as it is proposed or edited."""
    return bench.questionnaires.approve(name, **body.model_dump())


@router.delete("/questionnaires/{name}/approvals", response_model=schemas.QuestionnaireItem)
def withdraw_answer(
    bench: Bench, name: Name, question: Annotated[str, Query(description=_NUMBER)]
) -> object:
    """Erase an approved answer."""
    return bench.questionnaires.withdraw(name, question)


@router.get(
    "/questionnaires/{name}/file",
    response_class=Response,
    responses={200: {"content": {_FILE: {}}}},
)
def filled_questionnaire(bench: Bench, name: Name) -> Response:
    """Download the buyer's file with the approved answers in it."""
    content = bench.questionnaires.filled(name)
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(content, headers=headers, media_type=_FILE)
