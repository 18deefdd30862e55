[(comment) (block_comment)] @comment
(annotation) @decorator

(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @object
(trait_definition name: (_) @name) @trait
(enum_definition name: (_) @name) @enum
(type_definition name: (_) @name) @type
(given_definition name: (_) @name) @object

(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function

(compilation_unit
  [(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)] @variable)
(object_definition body: (_ (val_definition pattern: (identifier) @name) @constant))
