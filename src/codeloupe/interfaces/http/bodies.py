"""Request bodies, and the replies that only the HTTP API gives. Add fields; change none."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from codeloupe.app.ingestion import Scope
from codeloupe.interfaces import schemas
from codeloupe.interfaces.schemas import Schema

Text = Annotated[str, Field(min_length=1)]
JobStatus = Literal["processing", "ready", "failed"]


class RequestBody(BaseModel):
    """A misspelt field is refused, since ignoring it would answer another question."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)


class ScopedBody(RequestBody):
    repo_id: str | Annotated[list[str], Field(min_length=1)] | None = Field(
        default=None, description="A source's name, or several. By default, every source."
    )

    @property
    def scope(self) -> Scope:
        return [self.repo_id] if isinstance(self.repo_id, str) else self.repo_id or "all"


class IngestRequest(RequestBody):
    url: Text = Field(description="A git URL, or a full path under CODELOUPE_API_FOLDERS.")
    name: str | None = Field(
        default=None, description="The repo_id to give it. By default, its own name."
    )
    moved: bool = Field(
        default=False,
        description="The name's project is now at this url. Its plans and reviews stay.",
    )
    replace: bool = Field(
        default=False,
        description="If the name holds another project, erase that and all that quotes it.",
    )


class ChatRequest(ScopedBody):
    message: Text
    conversation: Text | None = Field(
        default=None, description="A name under which to keep follow-ups."
    )


class SearchRequest(ScopedBody):
    query: Text
    k: int = Field(default=10, ge=1, le=1000, description="How many passages.")


class VerifyRequest(ScopedBody):
    text: Text
    judge: bool = Field(
        default=False, description="Send the sentences and their passages to the model to judge."
    )


class TraceRequest(ScopedBody):
    requirements: list[Text] = Field(default=[], max_length=1000, description="A sentence each.")
    spec: str | None = Field(
        default=None, description="A source whose documents hold the requirements."
    )


class ReviewRequest(RequestBody):
    spec: str = Field(description="The source that holds the requirements.")
    repo_id: str = Field(description="The source that holds the code.")
    requirement_id: str
    finding: Literal["met", "partly met", "not met", "not for code", ""] | None = Field(
        default=None, description="Empty withdraws it."
    )
    note: str | None = Field(default=None, description="Replaces the note.")
    confirm: list[str] = Field(default=[], description="The symbols of links that are right.")
    reject: list[str] = Field(default=[], description="The symbols of links that are wrong.")
    link: list[str] = Field(default=[], description="Symbols or files to add as links.")
    accept_changes: bool = Field(
        default=False, description="A review marked look again still holds."
    )


class AssignRequest(RequestBody):
    repo_id: str = Field(description="The source that holds the RFP.")
    requirement_id: str
    owner: str | None = Field(default=None, description="Empty withdraws it.")
    status: str | None = Field(
        default=None, description="not started, in progress, done, cannot meet or not applicable."
    )
    criterion: str | None = Field(default=None, description="Empty restores the suggested one.")
    section: str | None = Field(default=None, description="Empty restores the suggested one.")


class PlanRequest(RequestBody):
    request: Text = Field(description="A feature request or a bug report.")
    repo_id: str | None = Field(default=None, description="By default, the only source with code.")
    design: str | None = Field(default=None, description="A design to follow.")


class ApproveRequest(RequestBody):
    planning_doc: str | None = Field(
        default=None, description="An edited document, to use instead."
    )
    answers: dict[str, str] = Field(default={}, description="From each question to its answer.")


class EvalRequest(RequestBody):
    repo_id: str | None = Field(default=None, description="A source's name.")


class Health(Schema):
    status: Literal["ok"] = "ok"
    version: str


class IngestStarted(Schema):
    job_id: str
    status: Literal["processing"] = "processing"


class IngestStatus(Schema):
    job_id: str
    status: JobStatus = Field(description="Ready once search works. Calls and vectors follow.")
    files_parsed: int
    repo_id: str
    report: schemas.IngestReport | None
    error: str | None


class StateEvent(Schema):
    """A step of the pipeline starts."""

    state: str
    doing: str


class TokenEvent(Schema):
    """A piece of the checked answer. Joined, the pieces are its text."""

    text: str


class Deleted(Schema):
    deleted: str


class Diagram(Schema):
    mermaid_code: str


class Snippet(schemas.Place):
    code: str = Field(validation_alias="text")


class EvalStarted(Schema):
    job_id: str
    status: Literal["started"] = "started"


class EvalStatus(Schema):
    job_id: str
    status: JobStatus
    done: int
    total: int
    run: schemas.Run | None
    error: str | None
