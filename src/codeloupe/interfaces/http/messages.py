"""What each route takes, and the replies that only the API gives. Add fields; change none."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from codeloupe.interfaces.http import shapes
from codeloupe.interfaces.http.shapes import Shape
from codeloupe.storage.catalog import Scope

Text = Annotated[str, Field(min_length=1)]
Number = Annotated[int, Field(ge=1, le=10**9)]
JobStatus = Literal["processing", "ready", "failed"]

_SYMBOL = "A name that only one definition has, or path::Qualified.name."


class Given(BaseModel):
    """A misspelt field is refused, since ignoring it would answer another question."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class OfSource(Given):
    repo_id: str = Field(description="A source's name.")


class OfJob(Given):
    job_id: str


class OfPlan(Given):
    plan_id: str


class Scoped(Given):
    repo_id: str | Annotated[list[str], Field(min_length=1)] | None = Field(
        None, description="A source's name, or several. By default, every source."
    )

    @property
    def scope(self) -> Scope:
        return [self.repo_id] if isinstance(self.repo_id, str) else self.repo_id or "all"


class IngestRequest(Given):
    url: Text = Field(description="A git URL, or a full path under CODELOUPE_API_FOLDERS.")
    name: str | None = Field(None, description="The repo_id to give it. By default, its own name.")
    moved: bool = Field(
        False, description="The name's project is now at this url. Its plans and reviews stay."
    )
    replace: bool = Field(
        False, description="If the name holds another project, erase that and all that quotes it."
    )


class ChatRequest(Scoped):
    message: Text
    conversation: Text | None = Field(None, description="A name under which to keep follow-ups.")


class SearchRequest(Scoped):
    query: Text
    k: int = Field(10, ge=1, le=1000, description="How many passages.")


class VerifyRequest(Scoped):
    text: Text


class TraceRequest(Scoped):
    requirements: list[Text] = Field([], max_length=1000, description="A sentence each.")
    spec: str | None = Field(None, description="A source whose documents hold the requirements.")


class SymbolsRequest(OfSource):
    query: str = Field("", description="Keep those whose qualified name holds this.")


class DiagramRequest(OfSource):
    symbol_name: Text = Field(description=_SYMBOL)
    depth: Number = 2


class ImpactRequest(OfSource):
    symbol_name: Text = Field(description=_SYMBOL)
    depth: Number = 3


class SnippetRequest(OfSource):
    file_path: Text = Field(description="Relative to the source, with forward slashes.")
    start_line: Number | None = None
    end_line: Number | None = Field(None, description="An end past the last line is moved to it.")
    page: Number | None = Field(None, description="In a document, the page that the lines are on.")


class DrillRequest(OfSource):
    breadcrumbs: list[str] = Field([], description="Repeated: a component's id, then a node's.")


class PlanRequest(Given):
    request: Text = Field(description="A feature request or a bug report.")
    repo_id: str | None = Field(None, description="By default, the only source with code.")
    design: str | None = Field(None, description="A design to follow.")


class ApproveRequest(OfPlan):
    planning_doc: str | None = Field(None, description="An edited document, to use instead.")
    answers: dict[str, str] = Field({}, description="From each question to its answer.")


class Health(Shape):
    status: Literal["ok"] = "ok"
    version: str


class IngestStarted(Shape):
    job_id: str
    status: Literal["processing"] = "processing"


class IngestStatus(Shape):
    job_id: str
    status: JobStatus = Field(description="Ready once search works. Calls and vectors follow.")
    files_parsed: int
    repo_id: str
    report: shapes.IngestReport | None
    error: str | None


class StateEvent(Shape):
    """A step of the pipeline starts."""

    state: str
    doing: str


class TokenEvent(Shape):
    """A piece of the verified answer. Joined, the pieces are its text."""

    text: str


class Diagram(Shape):
    mermaid_code: str


class Snippet(shapes.Place):
    code: str = Field(validation_alias="text")


class EvalStarted(Shape):
    job_id: str
    status: Literal["started"] = "started"


class EvalStatus(Shape):
    job_id: str
    status: JobStatus
    done: int
    total: int
    run: shapes.Run | None
    error: str | None
