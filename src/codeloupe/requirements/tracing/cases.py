"""One requirement before the judge: the code gathered for it so far, cut to fit a prompt."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from codeloupe.llm.chat import Usage
from codeloupe.requirements.tracing.further_code import FurtherCode, without_comments
from codeloupe.requirements.tracing.judgements import Judgement
from codeloupe.requirements.tracing.model import Link, TraceRow
from codeloupe.tools.actions import Action, Tool
from codeloupe.tools.loop import LoopBudget, Observation, observe

_LONGEST_LINE = 240
_MAIN_CANDIDATES = 3


class Size(NamedTuple):
    """The most lines of one excerpt: of the main code, and of the rest."""

    main: int
    rest: int


SIZES = (Size(80, 60), Size(80, 20), Size(60, 12), Size(40, 6), Size(25, 3), Size(10, 0))


class Shown(NamedTuple):
    link: Link
    text: str


class Case:
    def __init__(self, lead: TraceRow, further: FurtherCode) -> None:
        self.lead = lead
        self.observations: list[Observation] = []
        self.budget: LoopBudget | None = None
        """It starts when the model first asks to look further."""
        self.usage = Usage()
        """Of the requests that it was in."""
        self.so_far: Judgement | None = None
        """What stands if a later request fails."""
        self._further = further
        self._main = set(lead.candidates[:_MAIN_CANDIDATES])

    @cached_property
    def code(self) -> list[Link]:
        """The candidates, the constants and helpers that they use, then what was looked up."""
        return [*self.lead.candidates, *self._further.used_by(self.lead)]

    @property
    def may_look(self) -> bool:
        return not (self.budget and self.budget.spent(self.observations, self.usage))

    def look(
        self, actions: Sequence[Action], tools: Sequence[Tool], linked: Sequence[Link]
    ) -> bool:
        """Run the calls that the budget allows. Their finds and `linked` become the main code."""
        if not (self.budget and self.may_look):
            return False
        seen = observe(actions, tools, self.observations, self.budget)
        found = [link for one in seen for link in one.excerpts if isinstance(link, Link)]
        self.observations += seen
        self._main = {*linked, *map(self._added, found)}
        return bool(seen)

    def shown(self, size: Size) -> list[Shown]:
        sized = ((link, size.main if link in self._main else size.rest) for link in self.code)
        return [Shown(link, _cut(link, lines)) for link, lines in sized if lines]

    def _added(self, link: Link) -> Link:
        """Code that is there already is not shown twice, unless it was too long to show whole."""
        for known in self.code:
            if known == link or (known.contains(link) and known.text.count("\n") < SIZES[-3].main):
                return known
        self.code.append(link)
        return link


def _cut(link: Link, most: int) -> str:
    """Comments and blank lines go before any code does."""
    lines = list(enumerate(link.text.split("\n"), link.start_line))
    if len(lines) > most:
        numbered = enumerate(without_comments(link).split("\n"), link.start_line)
        lines = [(number, line.rstrip()) for number, line in numbered if line.strip()]
    kept = [line[:_LONGEST_LINE] for _, line in lines[:most]]
    if len(lines) > most:
        kept.append(f"… lines {lines[most][0]}-{link.end_line} are not shown")
    return "\n".join(kept)
