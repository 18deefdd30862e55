"""A language model explores a layer within a budget, then writes its names and narrative."""

from collections.abc import Sequence
from dataclasses import dataclass

from codeloupe.codemap.analysis.computed_map import ComputedMap
from codeloupe.codemap.model import Layer, MapNode, Narration, Position, Role, Suggestion
from codeloupe.codemap.narration.annotations import Annotations, NodeAnnotation
from codeloupe.codemap.narration.replies import KnownIds, LayerReply, NodeReply
from codeloupe.codemap.narration.tools import map_tools
from codeloupe.evidence import Excerpt
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.chat import Message, ModelError
from codeloupe.llm.tokens import count_messages
from codeloupe.tools.loop import LoopBudget, Observation, explore
from codeloupe.tools.resources import Resources
from codeloupe.verification.checker import Checker
from codeloupe.verification.dependents import without_dependents
from codeloupe.verification.model import Sentence

_MOST_NODES = 12
_MOST_SUGGESTED = 3
# Ever smaller prompts: the lines of each excerpt, the excerpts of each node, the look-ups shown.
_SIZES = ((24, 2, 8), (12, 2, 4), (8, 1, 2), (4, 1, 0))
_LONGEST_LINE = 200


@dataclass(frozen=True)
class _Shown:
    node: MapNode
    numbers: list[int]


class Narrator:
    """Describes one layer. Sentences that fail verification are removed.

    The judge is not asked: a layer cites nearly its whole prompt, so that would double its cost.
    """

    def __init__(
        self,
        resources: Resources,
        checker: Checker,
        assistant: Assistant,
        computed: ComputedMap,
        layer: Layer,
    ) -> None:
        self._resources = resources
        self._checker = checker
        self._assistant = assistant
        self._computed = computed
        self._layer = layer
        self._nodes = layer.nodes[:_MOST_NODES]
        self._evidence: dict[int, Excerpt] = {}
        self._removed: list[Sentence] = []

    def write(self) -> Annotations:
        """Raises ModelError if the model gives no usable reply."""
        observations = self._explore()
        workflows = [workflow.name for workflow in self._computed.overview.key_workflows]
        reply = self._assistant.structured(
            lambda limit: self._prompt(observations, limit),
            LayerReply,
            KnownIds({node.id: node for node in self._nodes}, workflows),
        )
        headline = () if self._layer.breadcrumbs else self._checked(reply.headline)[:1]
        narrative = self._checked(reply.narrative)
        nodes = {each.id: self._annotation(each) for each in reply.nodes}
        suggestions = dict.fromkeys(Suggestion(each.action, each.target) for each in reply.next)
        narration = Narration(
            model=self._assistant.name,
            sentences=narrative,
            removed=tuple(self._removed),
            suggestions=tuple(suggestions)[:_MOST_SUGGESTED],
            looked_at=tuple(str(observation.action) for observation in observations),
            usage=self._assistant.usage,
        )
        return Annotations(narration, headline, nodes)

    def _explore(self) -> tuple[Observation, ...]:
        """Tool calls get the tokens left after the reply, its retry and one last call."""
        assistant, settings = self._assistant, self._resources.settings()
        request = assistant.prompt_tokens + assistant.answer_tokens
        if settings.map_tokens < request:
            raise ModelError(
                f"One request may take {request:,} tokens, over the limit of "
                f"{settings.map_tokens:,} for a layer. Raise CODELOUPE_MAP_TOKENS."
            )
        spare = settings.map_tokens - 3 * request
        goal = assistant.prompts.render("map_goal", layer=self._layer, nodes=self._nodes)
        tools = map_tools(self._computed.index, self._resources.searcher)
        loop_budget = LoopBudget(settings.tool_rounds, spare, settings.tool_seconds)
        return explore(assistant, goal, tools, loop_budget)

    def _prompt(self, observations: Sequence[Observation], limit: int) -> list[Message] | None:
        render, overview = self._assistant.prompts.render, self._computed.overview
        system = render("map_system", roles=list(Role), positions=list(Position))
        for lines, each, looks in _SIZES:
            self._evidence = {}
            about = [self._layer.code] if self._layer.code else overview.headline_evidence
            self._cite(about[:1], 3 * lines)
            shown = [_Shown(n, self._cite(self._places(n)[:each], lines)) for n in self._nodes]
            seen = observations[:looks]
            self._cite([place for one in seen for place in one.excerpts[:each]], lines)
            request = render(
                "map_layer",
                layer=self._layer,
                shown=shown,
                workflows=overview.key_workflows,
                notes=[
                    observation
                    for observation in seen
                    if observation.gives and not observation.excerpts
                ],
                evidence=self._evidence,
                longest=_LONGEST_LINE,
            )
            messages = [Message("system", system), Message("user", request)]
            if count_messages(messages) <= limit:
                return messages
        return None

    def _cite(self, places: Sequence[Excerpt], lines: int) -> list[int]:
        numbers = {place: number for number, place in self._evidence.items()}
        short = (place.lines(place.start_line, place.start_line + lines) for place in places)
        cited = [numbers.setdefault(place, len(numbers) + 1) for place in short]
        self._evidence = {number: place for place, number in numbers.items()}
        return cited

    def _places(self, node: MapNode) -> list[Excerpt]:
        symbols = [node.definition] if node.definition else node.landmarks[:1]
        code = [self._computed.index.excerpt(s.path, s.start_line, s.end_line) for s in symbols]
        return code if node.definition else [*node.semantics.evidence[:1], *code]

    def _annotation(self, reply: NodeReply) -> NodeAnnotation:
        return NodeAnnotation(
            name=reply.name,
            role=reply.role,
            flow_position=reply.flow_position,
            context=self._checked(reply.business_context)[:2],
            significance=self._checked(reply.business_significance)[:2],
            workflows=tuple(reply.impacted_workflows),
        )

    def _checked(self, text: str) -> tuple[Sentence, ...]:
        checked = self._checker.reply(text, self._evidence) if text.strip() else ()
        sentences = without_dependents(checked)
        self._removed += [s for s in sentences if not s.is_kept]
        return tuple(s for s in sentences if s.is_kept)
