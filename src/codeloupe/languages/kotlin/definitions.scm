[(line_comment) (block_comment)] @comment
(annotation) @decorator

(class_declaration "interface" name: (_) @name (class_body)? @body) @interface
(class_declaration name: (_) @name (enum_class_body) @body) @enum
(class_declaration name: (_) @name (class_body)? @body) @class
(object_declaration name: (_) @name (class_body)? @body) @object
(type_alias type: (identifier) @name) @type

(function_declaration name: (_) @name (function_body)? @body) @function
(secondary_constructor "constructor" @name (block)? @body) @method

(property_declaration
  (modifiers (property_modifier))
  (variable_declaration (identifier) @name)) @constant
(source_file (property_declaration (variable_declaration (identifier) @name)) @variable)
