"""Rust."""

import tree_sitter_rust

from codeloupe.reading.syntax.grammar import Grammar

GRAMMAR = Grammar(load=tree_sitter_rust.language, queries=("rust.scm",))
