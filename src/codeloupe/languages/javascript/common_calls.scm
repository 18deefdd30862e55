; What JavaScript and TypeScript have in common.
[(call_expression) (new_expression)] @call
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @block
[(arrow_function) (function_expression) (generator_function)] @lambda
(decorator [(identifier) (member_expression)] @decorator)

(import_statement) @import
(export_statement) @export
((call_expression function: [(identifier) (import)] @_name) @require
  (#any-of? @_name "require" "import"))
((assignment_expression left: (member_expression) @_target) @commonjs
  (#match? @_target "^(module[.])?exports"))

(object [(pair key: (_) @detached) (method_definition name: (_) @detached)])
(assignment_expression left: (member_expression) @detached)
(method_definition ["get" "set"] name: (_) @getter)

(return_statement (_) @return)
(arrow_function body: (expression) @return)
(yield_expression (_) @yield)

(arrow_function parameter: (_) @parameter)
(variable_declarator name: (_) @declare value: (_)? @value)
(for_in_statement left: (_) @declare "of" right: (_) @each)
(catch_clause parameter: (_) @declare)
(assignment_expression left: (_) @assign right: (_) @value)
(augmented_assignment_expression left: (_) @assign operator: ["||=" "??="] right: (_) @value)
[(if_statement) (ternary_expression) (binary_expression operator: ["&&" "||"])] @condition

(member_expression object: [(identifier) (this) (member_expression)]) @reference
(arguments (object (shorthand_property_identifier) @reference))
(variable_declarator value: (object (shorthand_property_identifier) @reference))
(arguments (identifier) @reference)
(pair value: (identifier) @reference)
(array (identifier) @reference)
(return_statement (identifier) @reference)

(call_expression
  function: (member_expression object: (call_expression) property: (_) @_name)
  arguments: (arguments . (_) @command .)
  (#eq? @_name "action"))
