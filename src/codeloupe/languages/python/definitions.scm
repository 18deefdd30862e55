(comment) @comment
(decorator) @decorator

(class_definition name: (identifier) @name) @class
(function_definition name: (identifier) @name) @function
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @type

(module
  (expression_statement
    (assignment left: [(identifier) @name (pattern_list (identifier) @name)]) @variable))

; Module-level names that depend on a condition or on an optional import.
(module
  [(if_statement (block (expression_statement (assignment left: (identifier) @name) @variable)))
   (try_statement (block (expression_statement (assignment left: (identifier) @name) @variable)))])
