(comment) @comment

(function_declaration name: (identifier) @name) @function
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [(type_identifier) @owner
             (generic_type type: (_) @owner)
             (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))
  name: (field_identifier) @name) @method

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(type_spec type: (interface_type (method_elem name: (_) @name) @method))

(var_spec (identifier) @name (#eq? @name "_")) @skip
(const_spec (identifier) @name (#eq? @name "_")) @skip
(source_file (const_declaration (const_spec (identifier) @name) @constant))
(source_file
  (var_declaration
    [(var_spec (identifier) @name) @variable
     (var_spec_list (var_spec (identifier) @name) @variable)]))
