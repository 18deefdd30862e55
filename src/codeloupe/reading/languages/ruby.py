"""Ruby."""

import tree_sitter_ruby

from codeloupe.reading.syntax.grammar import Grammar, dotted_name

GRAMMAR = Grammar(load=tree_sitter_ruby.language, queries=("ruby.scm",), name_parts=dotted_name)
