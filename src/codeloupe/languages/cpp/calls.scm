[(new_expression) (compound_literal_expression) (field_initializer)] @call
[(for_range_loop) (catch_clause) (template_declaration)] @block
(lambda_expression) @lambda
(namespace_definition) @package
[(using_declaration) (namespace_alias_definition)] @using
(declaration
  type: [(type_identifier) (qualified_identifier) (template_type)]
  declarator: [(identifier)
               (init_declarator declarator: (identifier) value: [(argument_list) (initializer_list)])
              ] @constructed)

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(alias_declaration name: (_) @alias type: (_) @type)
(type_definition
  type: [(qualified_identifier) (template_type)] @type
  declarator: (type_identifier) @alias)
(type_parameter_declaration (type_identifier) @type_parameter)
(optional_type_parameter_declaration name: (_) @type_parameter)
(trailing_return_type) @returns
(field_declaration type: (_) @returns default_value: (number_literal))

(optional_parameter_declaration type: (_) @type declarator: (_) @parameter)
(for_range_loop type: (_) @type declarator: (_) @declare right: (_) @each)
; Inside a function, `Type name(a, b);` is a variable, though it is parsed as a prototype.
(compound_statement
  (declaration type: (_) @type declarator: (function_declarator declarator: (_) @declare)))
(compound_statement
  (declaration type: (type_identifier) declarator: (function_declarator) @constructed))
