[(call_expression) (composite_literal) (type_conversion_expression)] @call
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case) (function_type)] @block
(func_literal) @lambda
(import_spec) @import
(field_declaration type: (struct_type) @block)
[(slice_type (struct_type) @block) (composite_literal type: (struct_type) @block)]

(type_spec type: (struct_type (_ (field_declaration !name type: (_) @base @embedded))))
(interface_type (type_elem . (_) @base .))
(type_spec type: [(slice_type) (map_type)] @base)
(type_alias name: (_) @alias type: (_) @type)
(type_parameter_declaration name: (_) @type_parameter type: (_) @type)
[(function_declaration result: (_) @returns)
 (method_declaration result: (_) @returns)
 (method_elem result: (_) @returns)]

(parameter_declaration (identifier) @parameter type: (_) @type)
(variadic_parameter_declaration) @variadic
(field_declaration (field_identifier) @declare type: (_) @type)
(var_spec (identifier) @declare type: (_) @type)
(var_spec . name: (_) @declare . value: (_) @value)
(var_spec (identifier) @declare)
(short_var_declaration left: (_) @declare right: (_) @value)
(receive_statement left: (_) @declare right: (_) @value)
(range_clause left: (_ (_) (identifier) @declare) right: (_) @item)
(range_clause left: (_ . (identifier) @declare) right: (_) @each)
(type_switch_statement alias: (_) @declare value: (_) @value)

(argument_list [(identifier) (selector_expression)] @reference)
(literal_element [(identifier) (selector_expression)] @reference)
(return_statement (expression_list [(identifier) (selector_expression)] @reference))
(assignment_statement right: (_ [(identifier) (selector_expression)] @reference))

(keyed_element
  key: (_) @_name
  value: (_ [(identifier) (selector_expression) (func_literal)] @command)
  (#any-of? @_name "Run" "RunE" "Action"))
(type_switch_statement alias: (_) (type_case) @type_case)
