(call) @call
[(then) (else)] @block
[(block) (do_block)] @lambda
(call
  !receiver
  method: (_) @_name
  arguments: (_ . (string) @include)
  (#any-of? @_name "require" "require_relative" "load"))
(call
  !receiver
  method: (_) @_name
  arguments: (_ [(constant) (scope_resolution)] @base)
  (#any-of? @_name "include" "extend" "prepend"))
(call
  !receiver
  method: (_) @_name
  arguments: (_ (simple_symbol) @reader)
  (#any-of? @_name "attr_reader" "attr_accessor"))
(superclass (_) @base)

[(program [(identifier) (super)] @bare)
 (body_statement [(identifier) (super)] @bare)
 (block_body [(identifier) (super)] @bare)
 (then [(identifier) (super)] @bare)
 (else [(identifier) (super)] @bare)
 (argument_list [(identifier) (super)] @bare)
 (binary [(identifier) (super)] @bare)
 (interpolation (identifier) @bare)
 (call receiver: [(identifier) (super)] @bare)
 (assignment right: [(identifier) (super)] @bare)
 (operator_assignment right: (identifier) @bare)
 (pair value: (identifier) @bare)
 (if condition: (identifier) @bare)
 (if_modifier (identifier) @bare)
 (unless_modifier (identifier) @bare)]

(return (argument_list . (_) @return))
[(method body: (body_statement (_) @return .)) (singleton_method body: (body_statement (_) @return .))]

[(method_parameters (identifier) @parameter) (block_parameters (identifier) @parameter)]
[(optional_parameter name: (_) @parameter value: (_) @value)
 (keyword_parameter name: (_) @parameter value: (_)? @value)]
[(splat_parameter name: (_) @declare) (hash_splat_parameter name: (_) @declare)
 (block_parameter name: (_) @declare) (exception_variable (_) @declare)
 (left_assignment_list (identifier) @declare)]
[(assignment left: (instance_variable) @field right: (_) @value)
 (operator_assignment left: (instance_variable) @field right: (_) @value)]
[(assignment left: [(identifier) (constant)] @assign right: (_) @value)
 (operator_assignment left: (identifier) @assign right: (_) @value)]
