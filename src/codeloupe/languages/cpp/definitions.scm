(attribute_declaration) @decorator

; A macro with a block, such as a loop, looks like a function with no return type.
(compound_statement (function_definition !type declarator: (_) @name) @skip)

(class_specifier name: (_) @name body: (_)) @class
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type

; A pure virtual method has no other definition.
(field_declaration
  declarator: (function_declarator) @name
  default_value: (number_literal)) @method
