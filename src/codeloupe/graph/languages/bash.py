"""Bash."""

from codeloupe.graph.dialect import Dialect, Form, Shape, Sharing
from codeloupe.graph.languages.includes import include

DIALECT = Dialect(
    family="bash",
    queries=("bash.scm",),
    forms={"command_name": Form(Shape.NAME), "command": Form(Shape.CALL, "name")},
    handlers={"include": include},
    sharing=Sharing.PACKAGE,
    self_names=frozenset(),
    super_names=frozenset(),
)
