[(function_call_expression) (member_call_expression) (nullsafe_member_call_expression)
 (scoped_call_expression) (object_creation_expression)] @call
(compound_statement) @block
[(anonymous_function) (arrow_function)] @lambda
(anonymous_class) @anonymous
(namespace_definition) @package
(namespace_use_declaration) @import
[(require_expression) (require_once_expression) (include_expression)
 (include_once_expression)] @include

(use_declaration [(name) (qualified_name)] @base)
(base_clause (_) @base)
(class_interface_clause (_) @base)
[(function_definition return_type: (_) @returns) (method_declaration return_type: (_) @returns)]
(return_statement (_) @return)

(simple_parameter type: (_)? @type name: (_) @parameter)
(property_promotion_parameter type: (_)? @type name: (_) @parameter)
(property_promotion_parameter type: (_) @type name: (_) @field)
(property_declaration type: (_) @type (property_element name: (_) @field))
(property_element) @documented
(assignment_expression left: (_) @assign right: (_) @value)
(foreach_statement . (_) @item . (variable_name) @assign)
(foreach_statement . (_) @item . (pair (variable_name) @assign .))
(catch_clause type: (_) @type name: (_) @assign)
(if_statement
  condition: (_ (binary_expression left: (variable_name) @narrow "instanceof" right: (_) @type))
  body: (_) @within)
