"""The tests that reach some code through the call graph."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from codeloupe.graph.model import MODULE_NAME, bare_name, path_of, qualified_name
from codeloupe.graph.queries import CallGraph
from codeloupe.requirements.tracing.code_index import CodeIndex, ids_in
from codeloupe.requirements.tracing.definitions import GraphOf
from codeloupe.requirements.tracing.lexicon import FILLER
from codeloupe.requirements.tracing.model import Link
from codeloupe.search.corpus import Member
from codeloupe.storage.content import Field
from codeloupe.text.tokens import terms

_DEPTH = 3
_CALLERS_FOLLOWED = 30
_FILES_FOR_A_FIXTURE = 20
_COMPARED = 60
_MOST = 10


def tests_of(
    links: Sequence[Link], text: str, graph_of: GraphOf, members: Mapping[str, Member]
) -> tuple[str, ...]:
    """Those named most like the requirement come first."""
    wanted = ids_in(" ".join(word for word in text.split() if word.lower() not in FILLER))
    reached = islice(_reaching(links, graph_of, members), _COMPARED)
    return tuple(sorted(reached, key=lambda test: -len(wanted & ids_in(bare_name(test))))[:_MOST])


def _reaching(
    links: Sequence[Link], graph_of: GraphOf, members: Mapping[str, Member]
) -> Iterator[str]:
    """Nearest first. The walk is bounded, because nearly every test reaches a hub."""
    frontier = list(dict.fromkeys((link.source, link.symbol) for link in links))
    seen = set(frontier)
    for _ in range(_DEPTH):
        following = []
        for source, symbol in frontier[:_CALLERS_FOLLOWED]:
            graph, member = graph_of(source), members[source]
            callers = [caller.id for caller in graph.callers(symbol)]
            for user in (*callers, *_fixture_users(member, symbol)):
                if (source, user) in seen:
                    continue
                seen.add((source, user))
                if path_of(user) in CodeIndex.of(member).test_paths and not _is_helper(graph, user):
                    yield user
                else:
                    following.append((source, user))
        frontier = following


def _fixture_users(member: Member, symbol: str) -> Iterator[str]:
    """pytest passes a fixture to whatever names it as a parameter, so no call shows the use."""
    path, code = path_of(symbol), CodeIndex.of(member)
    if not (path.endswith(".py") and path in code.test_paths):
        return
    name, generation = qualified_name(symbol).partition(".")[0], member.generation
    if not (name.islower() and terms(name)):
        return
    parameter = re.compile(rf"[(,]\s*{re.escape(name)}\s*[,:)]")
    in_reach = path.removesuffix("conftest.py")
    files = (
        generation.files[n] for n in generation.keywords[Field.FILE].rows_with(terms(name)[-1])
    )
    users = (f for f in files if f.path.startswith(in_reach) and f.path in code.test_paths)
    for file in islice(users, _FILES_FOR_A_FIXTURE):
        yield from (one.id for one in generation.symbols(file) if parameter.search(one.signature))


def _is_helper(graph: CallGraph, symbol: str) -> bool:
    """Where tests are marked by annotation, a test is a function that nothing calls."""
    name = bare_name(symbol).lower()
    if name.startswith("test") or name == MODULE_NAME:
        return False
    is_called = symbol in graph.graph and graph.graph.in_degree(symbol) > 0
    return is_called or path_of(symbol).endswith((".py", ".go")) or name in ("setup", "teardown")
