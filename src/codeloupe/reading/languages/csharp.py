"""C#."""

import tree_sitter_c_sharp

from codeloupe.reading.syntax.grammar import Grammar

GRAMMAR = Grammar(load=tree_sitter_c_sharp.language, queries=("csharp.scm",))
