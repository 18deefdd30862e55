"""How Ruby is parsed, and its definitions are named."""

import tree_sitter_ruby

from codeloupe.languages.grammar import Grammar, dotted_name

GRAMMAR = Grammar(
    load=tree_sitter_ruby.language,
    queries=("ruby/definitions.scm",),
    name_parts=dotted_name,
    line_comment="#+:?",
    block_comment=("=begin", "=end"),
)
