"""What a map is made of. A field that cannot be inferred is None or empty."""

from dataclasses import dataclass
from enum import StrEnum

from codeloupe.evidence import Excerpt, Symbol
from codeloupe.llm.chat import Usage
from codeloupe.verification.model import Sentence

MARK = " ✦"
"""It follows whatever a model wrote."""


class Role(StrEnum):
    GATEWAY = "gateway"
    ORCHESTRATOR = "orchestrator"
    PROCESSOR = "processor"
    REPOSITORY = "repository"
    ADAPTER = "adapter"
    MEDIATOR = "mediator"
    VALIDATOR = "validator"
    TRANSFORMER = "transformer"
    AGGREGATOR = "aggregator"
    DISPATCHER = "dispatcher"
    FACTORY = "factory"
    STRATEGY = "strategy"
    SINK = "sink"


class Position(StrEnum):
    ENTRY_POINT = "ENTRY_POINT"
    VALIDATION = "VALIDATION"
    PROCESSING = "PROCESSING"
    TRANSFORMATION = "TRANSFORMATION"
    AGGREGATION = "AGGREGATION"
    STORAGE = "STORAGE"
    OUTPUT = "OUTPUT"
    ERROR_HANDLING = "ERROR_HANDLING"


class Risk(StrEnum):
    CRITICAL = "CRITICAL"
    HIGH = "HIGH"
    MEDIUM = "MEDIUM"
    LOW = "LOW"


class Pattern(StrEnum):
    REGISTRY = "registry"
    WORKFLOW = "workflow"
    API = "api"
    NONE = "none"


class NodeType(StrEnum):
    COMPONENT = "component"
    GROUP = "group"
    FILE = "file"
    TYPE = "type"
    FUNCTION = "function"
    STORE = "store"
    TABLE = "table"
    SERVICE = "service"
    """Another system. Like a store and a table, it has no files."""


class Action(StrEnum):
    DRILL = "drill"
    READ = "read"


class Confidence(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


class Purpose(StrEnum):
    BUILD = "build"
    RUN = "run"
    TEST = "test"
    MIGRATE = "migrate"


@dataclass(frozen=True)
class Step:
    """`evidence` is the line that calls this step, or that defines or registers the first."""

    id: str
    name: str
    evidence: Excerpt
    possible: bool = False
    description: str = ""
    calls: tuple[str, ...] = ()
    """The names of the main things that it calls, in the order of its lines."""


@dataclass(frozen=True)
class Workflow:
    """A chain of calls from an entry point."""

    name: str
    description: str
    steps: tuple[Step, ...]

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, kw_only=True)
class Arrow:
    """`source` uses `target` on `count` lines, of which `evidence` holds the best examples."""

    source: str
    target: str
    target_name: str
    label: str
    count: int
    evidence: tuple[Excerpt, ...]


@dataclass(frozen=True, kw_only=True)
class Semantics:
    role: Role | None
    business_context: str
    business_significance: str
    flow_position: Position | None
    risk: Risk
    risk_facts: tuple[str, ...]
    dependencies: tuple[Arrow, ...]
    impacted_workflows: tuple[Workflow, ...]
    evidence: tuple[Excerpt, ...]
    """Where the context comes from."""

    inferred: bool = True
    """False once a model has written any of these fields."""


@dataclass(frozen=True)
class History:
    commits: int
    last_changed: str
    authors: tuple[tuple[str, int], ...]
    """Names with their commits, the busiest first."""


@dataclass(frozen=True, kw_only=True)
class MapNode:
    id: str
    name: str
    type: NodeType
    layer: str
    """The band of the diagram that it stands in."""
    location: str
    files: list[str]
    lines: int
    objective: str
    landmarks: tuple[Symbol, ...]
    semantics: Semantics
    history: History | None
    definition: Symbol | None
    written: tuple[str, ...] = ()
    """The names of the fields, here and in `semantics`, that a model wrote."""

    @property
    def actions(self) -> tuple[Action, ...]:
        has_lines = self.type in (NodeType.FILE, NodeType.TYPE, NodeType.FUNCTION)
        return (Action.DRILL, Action.READ) if has_lines else (Action.DRILL,)


@dataclass(frozen=True, kw_only=True)
class Component(MapNode):
    confidence: Confidence
    confidence_reason: str


@dataclass(frozen=True)
class Deprioritised:
    path: str
    reason: str


@dataclass(frozen=True)
class Command:
    purpose: Purpose
    command: str
    evidence: Excerpt
    implied: bool = False
    """The usual command for the cited manifest, which does not spell it out."""


@dataclass(frozen=True)
class Suggestion:
    action: Action
    target: str


@dataclass(frozen=True, kw_only=True)
class Narration:
    """What a model added to a layer. `removed` holds the sentences that failed verification."""

    model: str = ""
    sentences: tuple[Sentence, ...] = ()
    removed: tuple[Sentence, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    looked_at: tuple[str, ...] = ()
    usage: Usage = Usage()  # noqa: RUF009 (it is frozen)
    notice: str = ""
    """Why only computed text is shown although a model is chosen."""


@dataclass(frozen=True, kw_only=True)
class Layer:
    source: str
    breadcrumbs: tuple[str, ...]
    trail: tuple[str, ...]
    """The name of each breadcrumb."""
    pattern: Pattern
    reason: str
    """Why the layer is laid out in this pattern."""
    layer_order: tuple[str, ...]
    nodes: tuple[MapNode, ...]
    flow: tuple[Arrow, ...]
    code: Excerpt | None = None
    """The source lines, once the breadcrumbs reach a definition or a file with none."""
    narration: Narration | None = None


@dataclass(frozen=True, kw_only=True)
class Overview:
    source: str
    headline: str
    headline_evidence: tuple[Excerpt, ...]
    architecture: str = ""
    """What a web application is made of, unless the headline says it."""
    architecture_evidence: tuple[Excerpt, ...] = ()
    key_workflows: tuple[Workflow, ...]
    layer_order: tuple[str, ...]
    components: tuple[Component, ...]
    business_flow: tuple[Arrow, ...]
    deprioritised: tuple[Deprioritised, ...]
    commands: tuple[Command, ...]
    history_note: str
    narration: Narration | None = None
    written: tuple[str, ...] = ()

    def top_layer(self) -> Layer:
        """The components and the business flow, in the form of any other layer."""
        return Layer(
            source=self.source,
            breadcrumbs=(),
            trail=(),
            pattern=Pattern.NONE,
            reason="",
            layer_order=self.layer_order,
            nodes=self.components,
            flow=self.business_flow,
            narration=self.narration,
        )
