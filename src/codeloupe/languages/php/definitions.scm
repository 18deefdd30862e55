(comment) @comment
(attribute_list) @decorator

(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum

(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @method

(const_element . (name) @name) @constant
(function_call_expression
  function: (name) @_callee
  arguments: (arguments . (argument (_ (string_content) @name)))
  (#eq? @_callee "define")) @constant
