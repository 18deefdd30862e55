[(method_invocation) (object_creation_expression) (explicit_constructor_invocation)] @call
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)] @block
(lambda_expression) @lambda
(package_declaration) @package
(import_declaration) @import
(method_reference) @reference

(object_creation_expression type: (_) @base (class_body)) @anonymous
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
(type_parameter (type_identifier) @type_parameter (type_bound)? @type)
(method_declaration type: (_) @returns)

(formal_parameter type: (_) @type name: (_) @parameter)
(spread_parameter) @variadic
(lambda_expression parameters: (identifier) @parameter)
(inferred_parameters (identifier) @parameter)
(catch_formal_parameter (catch_type) @type name: (_) @declare)
[(local_variable_declaration type: (_) @type declarator: (_ name: (_) @declare value: (_)? @value))
 (field_declaration type: (_) @type declarator: (_ name: (_) @declare))
 (constant_declaration type: (_) @type declarator: (_ name: (_) @declare))]
(resource type: (_) @type name: (_) @declare value: (_) @value)
(enhanced_for_statement type: (_) @type name: (_) @declare value: (_) @each)
(instanceof_expression right: (_) @type name: (_) @declare)
(type_pattern . (_) @type (identifier) @declare .)
(enum_declaration name: (_) @type body: (_ (enum_constant name: (_) @declare)))

(constructor_declaration parameters: (_ (formal_parameter type: (_) @injected)))
((field_declaration (modifiers) @_marks type: (_) @injected declarator: (_ !value))
  (#match? @_marks "@(Autowired|Inject|Resource)"))
; Lombok writes the constructor.
((class_declaration
  (modifiers) @_marks
  body: (_ (field_declaration type: (_) @injected declarator: (_ !value))))
  (#match? @_marks "@(Required|All)ArgsConstructor"))
