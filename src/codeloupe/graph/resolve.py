"""Link the facts of all files in a source."""

from collections.abc import Collection, Mapping
from posixpath import basename

from codeloupe.graph.gc_pause import collector_paused
from codeloupe.graph.model import Field, Incomplete, Links
from codeloupe.graph.resolution.entry_points import find_entry_points
from codeloupe.graph.resolution.evaluator import ExpressionEvaluator
from codeloupe.graph.resolution.hierarchy import Hierarchy
from codeloupe.graph.resolution.injection import Injector
from codeloupe.graph.resolution.linker import Linker
from codeloupe.graph.resolution.modules import Modules, finder_classes
from codeloupe.graph.resolution.program import Program, caller_id
from codeloupe.languages.facts import FileFacts


def is_manifest(path: str) -> bool:
    """Whether a file is a build file that says how imports are found, such as package.json."""
    name = basename(path)
    return any(finder.manifest_name.fullmatch(name) for finder in finder_classes().values())


@collector_paused()
def evaluator_of(
    facts: Mapping[str, FileFacts], manifests: Mapping[str, str]
) -> ExpressionEvaluator:
    """`manifests` holds the text of each file that `is_manifest`."""
    program = Program(facts)
    evaluator = ExpressionEvaluator(program, Modules(program, manifests))
    evaluator.merge_extensions()
    return evaluator


@collector_paused()
def link_program(evaluator: ExpressionEvaluator, failed: Collection[str]) -> Links:
    """`failed` are the files that could not be parsed."""
    program = evaluator.program
    hierarchy = Hierarchy(program, evaluator.members)
    linker = Linker(evaluator, hierarchy)
    for unit in program.units.values():
        linker.link(unit)
    return Links(
        calls=tuple(linker.calls),
        instantiations=tuple(linker.instantiations),
        uses=(*linker.uses, *Injector(evaluator).uses(linker.calls)),
        imports=tuple(linker.imports),
        inheritance=hierarchy.inheritance(),
        overrides=hierarchy.overrides(),
        entry_points=find_entry_points(evaluator),
        fields=_fields(program),
        unresolved=tuple(linker.unresolved),
        incomplete=_incomplete(program, failed),
    )


def _fields(program: Program) -> tuple[Field, ...]:
    """Each at the line where it is first named. A constant is a symbol already."""
    defined = {entity.id for entity in program.entities}
    lines: dict[str, int] = {}
    for unit in program.units.values():
        for site in unit.facts.fields:
            if owner := caller_id(unit, site.caller):
                lines.setdefault(f"{owner}.{site.name}", site.line)
    return tuple(Field(*field) for field in lines.items() if field[0] not in defined)


def _incomplete(program: Program, failed: Collection[str]) -> tuple[Incomplete, ...]:
    files = {path: Incomplete(path, "the parser failed on it") for path in failed}
    names = {entity.name for entity in program.entities}
    for path, unit in program.units.items():
        if line := unit.facts.error_line:
            mentioned = tuple(word for word in unit.facts.words if word in names)
            reason = f"the syntax at line {line} was not understood"
            files.setdefault(path, Incomplete(path, reason, mentioned))
    return tuple(files[path] for path in sorted(files))
