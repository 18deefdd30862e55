[(comment) (multiline_comment)] @comment
(attribute) @decorator

(class_declaration declaration_kind: "extension" name: (_) @name) @members
(class_declaration declaration_kind: "struct" name: (_) @name) @struct
(class_declaration declaration_kind: "enum" name: (_) @name) @enum
(class_declaration name: (type_identifier) @name) @class
(protocol_declaration name: (_) @name) @interface
(typealias_declaration name: (type_identifier) @name) @type

(function_declaration "func" . _ @name) @function
(protocol_function_declaration "func" . _ @name) @method
(init_declaration "init" @name) @method
(deinit_declaration "deinit" @name) @method
(subscript_declaration "subscript" @name (computed_property) @body) @method

(source_file (property_declaration name: (pattern (simple_identifier) @name)) @variable)
(property_declaration
  name: (pattern (simple_identifier) @name)
  computed_value: (_) @body) @property
