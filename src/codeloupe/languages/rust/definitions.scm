[(line_comment) (block_comment)] @comment
(attribute_item) @decorator

(struct_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(union_item name: (_) @name) @union
(trait_item name: (_) @name) @trait
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name) @macro
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable

(mod_item name: (_) @name body: (_)) @namespace
(impl_item
  type: [(type_identifier) @name
         (primitive_type) @name
         (scoped_type_identifier name: (_) @name)
         (generic_type type: [(type_identifier) @name (scoped_type_identifier name: (_) @name)])
         (dynamic_type trait: (_) @name)
         (reference_type type: (_) @name)
         (pointer_type type: (_) @name)
         (array_type) @name
         (tuple_type) @name
         (unit_type) @name]) @members
