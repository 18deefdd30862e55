[(call_expression) (instance_expression)] @call
[(block) (indented_block) (case_clause) (for_expression)] @block
(lambda_expression) @lambda
(package_clause) @package
(import_declaration) @import

(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)
(type_parameters name: (_) @type_parameter)
[(function_definition return_type: (_) @returns) (function_declaration return_type: (_) @returns)]
(function_definition body: (_) @return)
[(function_definition name: (_) @getter !parameters)
 (function_declaration name: (_) @getter !parameters)]

[(parameter name: (_) @parameter type: (_) @type)
 (class_parameter name: (_) @parameter type: (_) @type)
 (binding name: (_) @parameter type: (_)? @type)]
(lambda_expression parameters: (identifier) @parameter)
[(val_definition pattern: (_) @declare type: (_)? @type value: (_) @value)
 (var_definition pattern: (_) @declare type: (_)? @type value: (_) @value)]
(val_declaration name: (_) @declare type: (_) @type)
(typed_pattern pattern: (_) @declare type: (_) @type)
(enumerator . (identifier) @declare . (_) @each)

(field_expression) @reference
(field_expression value: (identifier) @reference)
(arguments (identifier) @reference)
