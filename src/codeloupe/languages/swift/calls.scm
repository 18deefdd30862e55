[(call_expression) (constructor_expression)] @call
[(if_statement) (for_statement) (while_statement) (switch_entry)] @block
(lambda_literal) @lambda

(class_declaration declaration_kind: "extension" name: (_) @extension)
(inheritance_specifier inherits_from: (_) @base)
(type_parameter . (type_identifier) @type_parameter (user_type)? @type)
[(function_declaration "->" . (_) @returns) (protocol_function_declaration "->" . (_) @returns)]
(property_declaration (type_annotation) @returns (computed_property))

(parameter (simple_identifier) @parameter . ":" . (_) @type)
(lambda_parameter . (simple_identifier) @parameter)
(property_declaration name: (_) @declare (type_annotation)? @type value: (_)? @value !computed_value)
(for_statement item: (_) @declare collection: (_) @each)
[(if_statement bound_identifier: (_) @declare . "=" . (_) @value)
 (guard_statement bound_identifier: (_) @declare . "=" . (_) @value)]

(navigation_expression) @reference
(value_argument value: (simple_identifier) @reference)
