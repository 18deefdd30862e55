(attribute_declaration) @decorator

(class_specifier name: (_) @name body: (_)) @class
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type

; A pure virtual method has no other definition.
(field_declaration
  declarator: (function_declarator) @name
  default_value: (number_literal)) @method
