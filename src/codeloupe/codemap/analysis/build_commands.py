"""Chooses the few commands of the inventory that a newcomer needs first."""

from codeloupe.codemap.analysis.code_index import CodeIndex
from codeloupe.codemap.model import Command, Purpose
from codeloupe.inventory import model as inventory
from codeloupe.search.roles import Role, role

_MOST_FOR_A_PURPOSE = 4
_PURPOSES = {purpose.value: purpose for purpose in Purpose} | {"install": Purpose.BUILD}


def commands(index: CodeIndex) -> tuple[Command, ...]:
    """Those of examples and tests are left out."""
    chosen: dict[Purpose, dict[str, Command]] = {purpose: {} for purpose in Purpose}
    for each in sorted(index.inventory.of_type(inventory.Command), key=_order):
        purpose = _PURPOSES.get(each.purpose)
        is_own = each.kind is inventory.Kind.COMMAND and each.context is not inventory.Context.TEST
        if purpose and is_own and role(each.path.removeprefix(index.root)) is not Role.EXAMPLE:
            place = index.excerpt(each.path, each.start_line)
            text = _from_folder(index.root, each.name)
            chosen[purpose].setdefault(text, Command(purpose, text, place, each.is_implied))
    return tuple(
        each for held in chosen.values() for each in [*held.values()][:_MOST_FOR_A_PURPOSE]
    )


def _order(command: inventory.Command) -> tuple[bool, bool, int, int]:
    """Installing first, the manifests' before those of CI, and the outermost and plainest."""
    is_deployment = command.context is inventory.Context.DEPLOYMENT
    is_later = command.purpose != "install"
    return is_deployment, is_later, command.path.count("/"), len(command.name)


def _from_folder(root: str, command: str) -> str:
    """The command as it is typed in the project's own folder, if a download wraps that."""
    if not root:
        return command
    return command.removeprefix(f"cd {root.rstrip('/')} && ").replace(f"cd {root}", "cd ", 1)
