(call_expression) @call
[(compound_statement) (for_statement)] @block
(preproc_include path: (_) @include)
(function_definition type: (_) @returns)
[(declaration (function_declarator) @block) (field_declaration (function_declarator) @block)]

(parameter_declaration type: (_) @type declarator: (_) @parameter)
(field_declaration type: (_) @type declarator: (_) @declare)
(declaration type: (_) @type declarator: (init_declarator declarator: (_) @declare value: (_) @value))
(declaration type: (_) @type declarator: (_) @declare)
(type_definition type: (type_identifier) @type declarator: (type_identifier) @alias)

(argument_list [(identifier) (pointer_expression)] @reference)
(initializer_list (identifier) @reference)
(initializer_pair value: (identifier) @reference)
(assignment_expression right: (identifier) @reference)
