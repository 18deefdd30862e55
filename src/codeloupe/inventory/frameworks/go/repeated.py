"""A call that runs once for each row of a table, or for each call of the function around it."""

from typing import NamedTuple

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.frameworks.go.values import elements, fields, looped_over, struct_of


class Instance(NamedTuple):
    at: Code
    """The row, the call of the function, or else the call itself."""
    source: Code
    """The list of rows, or the function."""

    def value(self, code: Code) -> Code:
        """What an expression is this time."""
        if not self.source:
            return code
        if self.source.is_function:
            parameter = (code.child(0) if code.type == "variadic_argument" else code).resolve()
            is_own = parameter.is_parameter and parameter.enclosing_function == self.source
            return (is_own and parameter.passed_by(self.at)) or code
        if looped_over(code) == self.source:
            return self.at
        member = code if code.is_member else code.definition().value
        return self._field(member.name) if looped_over(member.receiver) == self.source else code

    def _field(self, name: str) -> Code:
        entries = self.at.child("body").children or self.at.children
        if any(entry.type == "keyed_element" for entry in entries):
            return next((e.child(1) for e in entries if e.child(0).text == name), self.at.absent)
        struct = struct_of(self.source) or self.source.resolve().child("type").child("element")
        names = (field.name for field in fields(struct))
        return dict(zip(names, entries, strict=False)).get(name, self.at.absent)

    def text(self, code: Code) -> str | None:
        parts = [p if isinstance(p, str) else self.value(p).string() for p in code.pieces()]
        return None if None in parts else "".join(filter(None, parts))


def instances(call: Code, varying: Code) -> list[Instance]:
    """One for each value that the source gives to an argument of a call."""
    for piece in varying.pieces():
        if isinstance(piece, str):
            continue
        rows = looped_over(piece.receiver or piece)
        found = [Instance(row, rows) for row in elements(rows)]
        if not found and piece.resolve().is_parameter:
            function = piece.resolve().enclosing_function
            found = [Instance(each, function) for each in call.file.project.calls_of(function)]
        if found:
            return found
    return [Instance(call, call.absent)]
