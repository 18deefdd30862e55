(call) @call
(block) @block
(lambda) @lambda
[(import_statement) (import_from_statement)] @import
(decorator [(identifier) (attribute)] @decorator)
((call function: (identifier) @_name) @isinstance (#eq? @_name "isinstance"))

(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
(function_definition return_type: (_) @returns)
(return_statement (_) @return)
(yield (_) @yield)

(class_definition type_parameters: (type_parameter (type (identifier) @type_parameter)))
(function_definition type_parameters: (type_parameter (type (identifier) @type_parameter)))
(constrained_type . (type (identifier) @type_parameter) (type) @type)
(type_alias_statement left: (type (identifier) @alias) right: (_) @type)

(parameters . (identifier) @receiver)
(parameters . (typed_parameter (identifier) @receiver type: (_) @type))
(parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(typed_parameter (identifier) @parameter type: (_) @type)
(default_parameter name: (_) @parameter value: (_) @value)
(typed_default_parameter name: (_) @parameter type: (_) @type value: (_) @value)
[(list_splat_pattern (identifier) @declare) (dictionary_splat_pattern (identifier) @declare)] @value

(assignment left: (_) @assign type: (_)? @type right: (_)? @value)
(assignment left: (subscript value: (attribute) @assign) right: (_) @stored)
(call
  function: (attribute object: (attribute) @assign attribute: (_) @_name)
  arguments: (argument_list . (_) @appended .)
  (#eq? @_name "append"))
(named_expression name: (_) @assign value: (_) @value)
(for_statement left: (_) @assign right: (_) @each)
(with_item (as_pattern . (_) @entered alias: (_) @assign))
(except_clause (as_pattern . (_) @type alias: (_) @assign))
[(list_comprehension (for_in_clause left: (_) @declare right: (_) @each))
 (set_comprehension (for_in_clause left: (_) @declare right: (_) @each))
 (dictionary_comprehension (for_in_clause left: (_) @declare right: (_) @each))
 (generator_expression (for_in_clause left: (_) @declare right: (_) @each))] @within

(attribute) @reference
(argument_list (identifier) @reference)
(keyword_argument value: (identifier) @reference)
(pair value: (identifier) @reference)
(list (identifier) @reference)
(return_statement (identifier) @reference)
(assignment right: (identifier) @reference)

((assignment left: (identifier) @_name right: [(list) (tuple)] @all) (#eq? @_name "__all__"))
((if_statement condition: (comparison_operator (identifier) @_name (string) @_value)) @main
  (#eq? @_name "__name__")
  (#match? @_value "^.__main__.$"))
(call
  function: (attribute attribute: (_) @_name)
  arguments: (argument_list (keyword_argument value: [(identifier) (attribute)] @command))
  (#eq? @_name "set_defaults"))

[(typed_parameter type: (type [(identifier) (attribute) (generic_type) (subscript)] @injected))
 (typed_default_parameter type: (type [(identifier) (attribute) (generic_type) (subscript)] @injected))
 (typed_default_parameter value: (call) @injected)
 (default_parameter value: (call) @injected)]
