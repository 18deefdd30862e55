(call_expression) @call
[(block) (for_statement) (catch_block)] @block
(lambda_literal) @lambda @implicit
(object_literal) @anonymous
(package_header) @package
(import) @import
(callable_reference) @reference

(delegation_specifier [(user_type) @base (constructor_invocation (user_type) @base)])
(type_parameter (identifier) @type_parameter (user_type)? @type)
(function_declaration (function_value_parameters) . [(user_type) (nullable_type)] @returns)
(function_declaration [(user_type) (nullable_type)] @extends . name: (_))
(function_body (expression) @return)

[(parameter (identifier) @parameter [(user_type) (nullable_type) (function_type)] @type)
 (class_parameter (identifier) @parameter [(user_type) (nullable_type) (function_type)] @type)]
(lambda_parameters (variable_declaration . (identifier) @parameter (user_type)? @type))
(property_declaration (variable_declaration (identifier) @declare [(user_type) (nullable_type)] @type))
(property_declaration (variable_declaration (identifier) @declare) (expression)? @value)
(for_statement (variable_declaration (identifier) @declare) . (expression) @each)

(class_parameter (user_type) @injected)
