[(invocation_expression) (object_creation_expression) (implicit_object_creation_expression)
 (constructor_initializer)] @call
[(block) (for_statement) (foreach_statement) (using_statement) (catch_clause)] @block
[(lambda_expression) (anonymous_method_expression)] @lambda
[(namespace_declaration) (file_scoped_namespace_declaration)] @package
(using_directive) @using
(compilation_unit . (global_statement) @main)
(compilation_unit (using_directive) . (global_statement) @main)

(base_list [(identifier) (generic_name) (qualified_name)] @base)
(type_parameter name: (_) @type_parameter)
(type_parameter_constraints_clause (identifier) @type_parameter (_ type: (_) @type))
[(method_declaration returns: (_) @returns)
 (local_function_statement type: (_) @returns)
 (property_declaration type: (_) @returns)]
(parameter (modifier) @_modifier type: (_) @extends (#eq? @_modifier "this"))

(parameter type: (_)? @type name: (_) @parameter)
(parameter_list type: (_) @type . name: (_) @parameter)
(implicit_parameter) @parameter
(variable_declaration type: (_) @type (variable_declarator name: (_) @declare (_) @value .))
(variable_declaration type: (_) @type (variable_declarator name: (_) @declare))
(foreach_statement type: (_) @type left: (_) @declare right: (_) @each)
[(declaration_pattern type: (_) @type name: (_) @declare)
 (declaration_expression type: (_) @type name: (_) @declare)
 (catch_declaration type: (_) @type name: (_) @declare)]

[(member_access_expression) (member_binding_expression)] @reference
(member_access_expression expression: (identifier) @reference)
(argument (identifier) @reference .)
(assignment_expression right: (identifier) @reference)
(binary_expression (identifier) @reference)
(return_statement (identifier) @reference)

(constructor_declaration parameters: (_ (parameter type: (_) @injected)))
(class_declaration (parameter_list (parameter type: (_) @injected)))
((member_access_expression name: (generic_name (identifier) @_name (type_argument_list (_) @provider .)))
  (#match? @_name "^(Try)?Add(Scoped|Transient|Singleton|HttpClient|DbContext)$"))
