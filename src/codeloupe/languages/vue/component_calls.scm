; A tag of the template, as `markup.Script.component` writes it.
(program (expression_statement (unary_expression "~" argument: (_) @component)))
