[(call_expression) (struct_expression) (macro_invocation)] @call
[(block) (match_arm) (if_expression) (while_expression) (for_expression)] @block
[(closure_expression) (async_block)] @lambda
(use_declaration) @use
(mod_item !body) @mod
(source_file (_ (visibility_modifier) name: (_)) @public)
(struct_item body: (ordered_field_declaration_list) @fields)
(macro_invocation (token_tree) @tokens)
(token_tree (token_tree) @tokens)

(impl_item
  type: [(type_identifier) (primitive_type) (array_type) (tuple_type) (unit_type)] @extension)
(impl_item type: (_ (_) @extension))
(impl_item type: (generic_type type: (scoped_type_identifier name: (_) @extension)))
(impl_item trait: (_) @base)
(trait_item bounds: (_ [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
(type_item name: (_) @alias type: (_) @type)
(type_parameter name: (_) @type_parameter bounds: (_)? @type)
(where_predicate left: (type_identifier) @type_parameter bounds: (_) @type)
[(function_item return_type: (_) @returns) (function_signature_item return_type: (_) @returns)]

(parameter pattern: (_) @parameter type: (_) @type)
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern)] @parameter)
(struct_item body: (_ (field_declaration name: (_) @declare type: (_) @type)))
(let_declaration pattern: (_) @declare type: (_)? @type value: (_)? @value)
(let_condition pattern: (_) @declare value: (_) @value)
(for_expression pattern: (_) @declare value: (_) @each)
(match_expression value: (_) @value body: (_ (match_arm pattern: (_) @declare)))
[(static_item name: (_) @declare type: (_) @type) (const_item name: (_) @declare type: (_) @type)]

(arguments [(identifier) (scoped_identifier)] @reference)
