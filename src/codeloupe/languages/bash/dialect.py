"""What the syntax of Bash means to the call graph."""

from codeloupe.languages.dialect import Dialect, Form, Shape, Visibility
from codeloupe.languages.handlers import include

DIALECT = Dialect(
    family="bash",
    queries=("bash/calls.scm",),
    forms={"command_name": Form(Shape.NAME), "command": Form(Shape.CALL, "name")},
    handlers={"include": include},
    visibility=Visibility.PACKAGE,
    self_names=frozenset(),
    super_names=frozenset(),
)
