"""How C# is parsed, and its definitions are named."""

import tree_sitter_c_sharp

from codeloupe.languages.grammar import Grammar

GRAMMAR = Grammar(load=tree_sitter_c_sharp.language, queries=("csharp/definitions.scm",))
