[(function_type) (constructor_type) (call_signature) (construct_signature)] @block
(object_type) @block

(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
(type_parameter name: (_) @type_parameter constraint: (_) @type)
(type_parameter name: (_) @type_parameter !constraint value: (_)? @type)
(type_alias_declaration
  name: (_) @alias
  value: [(type_identifier) (nested_type_identifier) (generic_type) (union_type) (array_type)
          (function_type) (constructor_type) (conditional_type) (lookup_type) (type_query)
          (tuple_type) (readonly_type) (parenthesized_type)
          (object_type . (index_signature) .)] @type)
(type_alias_declaration value: (intersection_type (_) @base))
(interface_body) @call_signatures
(type_alias_declaration value: (object_type) @call_signatures)
(type_alias_declaration value: (object_type (property_signature name: (_) @declare type: (_) @type)))
(type_predicate) @type_guard

[(function_declaration return_type: (_) @returns)
 (function_signature return_type: (_) @returns)
 (function_expression return_type: (_) @returns)
 (arrow_function return_type: (_) @returns)
 (method_definition return_type: (_) @returns)
 (method_signature return_type: (_) @returns)
 (abstract_method_signature return_type: (_) @returns)]

(required_parameter pattern: (_) @parameter type: (_)? @type value: (_)? @value)
(optional_parameter pattern: (_) @parameter type: (_)? @type)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @field type: (_) @type)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @field !type value: (_) @value)
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (_) @field type: (_) @type)
(public_field_definition name: (_) @field type: (_)? @type value: (_)? @value)
(interface_body (property_signature name: (_) @declare type: (_) @type))
(variable_declarator name: (_) @declare type: (_) @type value: (_)? @value)

((method_definition name: (_) @_name parameters: (_ (_ type: (type_annotation (_) @injected))))
  (#eq? @_name "constructor"))
((pair key: (_) @_key value: (identifier) @provider) (#eq? @_key "useClass"))
