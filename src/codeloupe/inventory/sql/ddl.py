"""Apply the CREATE, ALTER, RENAME and DROP statements of a script to a schema.

Statements are found among the tokens and parsed clause by clause, so that one vendor's extension
costs that clause and not the table.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from codeloupe.inventory.model import Column
from codeloupe.inventory.schema import Schema
from codeloupe.inventory.sql.parsing import (
    likely_dialects,
    outside_brackets,
    parse,
    split,
    tokenize,
    word,
)

Tokens = Sequence[Token]

_MAY_CHANGE_TABLES = re.compile(r"(?i)\b(?:create|alter|drop|rename)\s+(?:\w+\s+){0,2}table\b")
# The rows of a PostgreSQL dump and psql's own commands are not SQL.
_NOT_SQL = re.compile(r"(?ms)^COPY [^\n]* FROM stdin;$.*?(?:^\\\.$|\Z)|^\\[a-z][^\n]*")
_VERBS = {"CREATE", "ALTER", "DROP", "RENAME"}
_MODIFIERS = {"OR", "REPLACE", "UNLOGGED", "VIRTUAL", "FOREIGN", "EXTERNAL", "CACHED", "MEMORY"}
_BEFORE_NAME = {"IF", "NOT", "EXISTS", "ONLY"}
_NEXT_STATEMENT = {"GO", "CREATE", "INSERT", "PRINT", "EXEC", "GRANT"}
_NO_COLUMN = {"CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY", "UNIQUE", "CHECK", "EXCLUDE", "PERIOD"}
_NO_COLUMN |= {"INDEX", "KEY", "FULLTEXT", "SPATIAL", "LIKE", "PARTITION", "DEFAULT"}
_CHANGES = {"ADD", "DROP", "RENAME", "CHANGE", "MODIFY", "ALTER"}


def may_change_tables(sql: str) -> bool:
    return _MAY_CHANGE_TABLES.search(sql) is not None


def apply_sql(schema: Schema, sql: str, path: str, line: int = 1, *, drops: bool = True) -> None:
    """`line` is where the text starts in its file.

    Without `drops`, the script drops only tables that it has created itself.
    """
    if may_change_tables(sql):
        text = _NOT_SQL.sub(lambda rows: "\n" * rows[0].count("\n"), sql)
        _Script(schema, text, path, line, likely_dialects(text), drops, set()).run()


@dataclass
class _Script:
    schema: Schema
    text: str
    path: str
    first_line: int
    dialects: list[str]
    drops: bool
    created: set[str]

    def run(self) -> None:
        tokens = tokenize(self.text, self.dialects)
        if tokens is None:
            reason = "This SQL has a quotation or a comment that never ends."
            self.schema.not_read(reason, self.path, self.first_line)
            return
        for at, token in enumerate(tokens):
            if token.token_type is TokenType.HEREDOC_STRING and word(tokens[at - 1]) == "DO":
                start = self._line(token) - token.text.count("\n")
                apply_sql(self.schema, token.text, self.path, start, drops=self.drops)
            elif (after := _after_table_keyword(tokens, at)) and (rest := _rest(tokens, after)):
                self._statement(token, rest)

    def _statement(self, verb: Token, tokens: Tokens) -> None:
        name, rest = _name(tokens)
        if not name:
            reason = "The name of this table is computed."
            self.schema.not_read(reason, self.path, self._line(verb))
        elif word(verb) == "CREATE":
            if not name.startswith("#") and not (word(tokens[0]) == "IF" and name in self.schema):
                self._create(name, rest, self._line(verb), self._line(tokens[-1]))
        elif word(verb) == "ALTER":
            self._alter(name, rest)
        else:
            for name, rest in map(_name, split(tokens, TokenType.COMMA)):
                if word(verb) == "RENAME":
                    self.schema.rename_table(name, _name(rest[1:])[0] or name)
                elif self.drops or name.lower() in self.created:
                    self.schema.drop_table(name)

    def _create(self, name: str, rest: Tokens, line: int, end_line: int) -> None:
        first = word(rest[0]) if rest else ""
        if first == "PARTITION":
            return
        self.schema.create_table(name, self.path, line, end_line)
        self.created.add(name.lower())
        for element in split(_bracketed(rest), TokenType.COMMA) if first == "(" else [rest]:
            if element and word(element[0]) == "LIKE":
                self.schema.copy_columns(name, _name(element[1:])[0])
            elif first == "(":
                self._define(name, element)

    def _define(self, table: str, element: Tokens) -> None:
        """A column or a constraint, as it stands in CREATE TABLE or after ADD."""
        words = [word(token) for token in element]
        if _is_column(words):
            self.schema.add_column(table, self._column(element))
            columns = [element[0].text]
        else:
            columns = [part[0].text for part in split(_bracketed(element), TokenType.COMMA)]
        constraint = element[1].text if words[0] == "CONSTRAINT" and words[1:] else ""
        for column in columns:
            if "PRIMARY KEY" in words:
                self.schema.change_column(table, column, is_primary=True)
            if "REFERENCES" in words:
                other, _ = _name(element[words.index("REFERENCES") + 1 :])
                self.schema.add_foreign_key(table, column, other, constraint)

    def _column(self, element: Tokens) -> Column:
        line = self._line(element[0])
        return Column(name=element[0].text, type=self._type(element[1:]), path=self.path, line=line)

    def _type(self, tokens: Tokens) -> str:
        """The type with which the tokens start, as it is written."""
        written = self._written(tokens)
        tree = parse(f"CREATE TABLE t (c {written})", self.dialects[:1])
        column = tree.find(exp.ColumnDef) if tree else None
        if not tokens or (tree and not (column and column.kind)):
            return ""  # SQLite needs none
        _, rest = _name(tokens)
        end = max(1, len(tokens) - len(rest))
        while tokens[end:] and word(tokens[end]) in ("(", "[", "]", "UNSIGNED", "VARYING"):
            end += len(_bracketed(tokens[end:])) + 2 if word(tokens[end]) == "(" else 1
        return self._written(tokens[:end])

    def _alter(self, table: str, rest: Tokens) -> None:
        verb = ""
        for clause in split(rest, TokenType.COMMA):
            if word(clause[0]) == "WITH":  # SQL Server's WITH CHECK
                clause = clause[2:]
            if clause and word(clause[0]) in _CHANGES:
                verb, clause = word(clause[0]), clause[1:]
            elif self.dialects[0] != "tsql":  # only there does one verb serve several columns
                continue
            while clause and word(clause[0]) in ("COLUMN", *_BEFORE_NAME):
                clause = clause[1:]
            is_list = clause and word(clause[0]) == "("
            for part in split(_bracketed(clause) if is_list else clause, TokenType.COMMA):
                self._change(table, verb, part)

    def _change(self, table: str, verb: str, clause: Tokens) -> None:
        words, name = [word(token) for token in clause], clause[0].text
        match verb, words:
            case "ADD", _:
                self._define(table, clause)
            case "DROP", ["CONSTRAINT" | "FOREIGN KEY", _, *_]:
                self.schema.drop_foreign_key(table, constraint=_name(clause[1:])[0])
            case "DROP", [first, *others] if first not in _NO_COLUMN or not others:
                self.schema.drop_column(table, name)
            case "RENAME", ["TO" | "AS", _, *_]:
                self.schema.rename_table(table, _name(clause[1:])[0] or table)
            case "RENAME", [_]:
                self.schema.rename_table(table, name)
            case "RENAME", [_, "TO", _]:
                self.schema.rename_column(table, name, clause[2].text)
            case "CHANGE", [_, _, _, *_]:
                self.schema.rename_column(table, name, clause[1].text)
                self.schema.change_column(table, clause[1].text, type=self._type(clause[2:]))
            case "ALTER", [_, "TYPE", *_] | [_, "SET", "DATA", "TYPE", *_]:
                after = words.index("TYPE", 1) + 1
                self.schema.change_column(table, name, type=self._type(clause[after:]))
            case "MODIFY" | "ALTER", [_, second, *_] if second not in ("SET", "RESTART", *_CHANGES):
                self.schema.change_column(table, name, type=self._type(clause[1:]))

    def _written(self, tokens: Tokens) -> str:
        return " ".join(self.text[tokens[0].start : tokens[-1].end + 1].split()) if tokens else ""

    def _line(self, token: Token) -> int:
        return self.first_line + token.line - 1


def _after_table_keyword(tokens: Tokens, at: int) -> int | None:
    """Where the name is, if a statement about a lasting table starts here."""
    if word(tokens[at]) not in _VERBS:
        return None
    for position, token in enumerate(tokens[at + 1 : at + 4], at + 1):
        if word(token) not in _MODIFIERS:
            return position + 1 if word(token) == "TABLE" else None
    return None


def _rest(tokens: Tokens, start: int) -> Tokens:
    """The rest of a statement. Some scripts leave out the semicolons."""
    for at in range(start, len(tokens)):
        starts_line = tokens[at].line > tokens[at - 1].line
        is_in_list = word(tokens[at - 1]) in (",", "(")
        is_next = starts_line and not is_in_list and word(tokens[at]) in _NEXT_STATEMENT
        if is_next or word(tokens[at]) == ";" or _after_table_keyword(tokens, at):
            return tokens[start:at]
    return tokens[start:]


def _name(tokens: Tokens) -> tuple[str, Tokens]:
    """The last part of the dotted name at the start, and what follows. Empty for a placeholder."""
    while tokens and word(tokens[0]) in _BEFORE_NAME:
        tokens = tokens[1:]
    name, at = "", 0
    for at, token in enumerate(tokens, 1):
        name = "" if word(token) == "." else name + token.text
        following = tokens[at] if at < len(tokens) else None
        if following is None or word(following) in ("(", ",", "["):
            break
        if "." not in (word(token), word(following)) and following.start > token.end + 1:
            break
    return ("" if set(name) & set("{}%:@") else name), tokens[at:]


def _bracketed(tokens: Tokens) -> Tokens:
    """What is inside the first pair of brackets."""
    brackets: Iterator[int] = (a for a in outside_brackets(tokens) if word(tokens[a]) in ("(", ")"))
    start, end = next(brackets, len(tokens)), next(brackets, len(tokens))
    return tokens[start + 1 : end]


def _is_column(words: Sequence[str]) -> bool:
    """A column may be called `key` or `index`. An index lists names in its brackets, not sizes."""
    if words[0] not in ("KEY", "INDEX", "PERIOD", "PARTITION"):
        return words[0] not in _NO_COLUMN
    return "(" not in words[1:3] or "".join(words[words.index("(") + 1 :][:1]).isdigit()
