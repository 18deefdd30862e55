; What JavaScript and TypeScript have in common.
(comment) @comment
(decorator) @decorator

(class_declaration name: (_) @name) @class
(function_declaration name: (identifier) @name) @function
(generator_function_declaration name: (identifier) @name) @function
(method_definition name: (_) @name) @method

(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body)
          (function_expression body: (_) @body)
          (generator_function body: (_) @body)]) @function
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @class

(pair
  key: [(property_identifier) (string)] @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method

; `module.exports = function name() {}` goes by the function's own name.
(assignment_expression
  left: (member_expression) @name
  right: [(function_expression name: (_)) (class name: (_))]
  (#eq? @name "module.exports")) @skip
(assignment_expression
  left: (member_expression) @_target
  right: (function_expression name: (_) @name body: (_) @body)
  (#eq? @_target "module.exports")) @function
(assignment_expression
  left: (member_expression) @_target
  right: (class name: (_) @name body: (_) @body)
  (#eq? @_target "module.exports")) @class

(assignment_expression
  left: [(identifier) (member_expression)] @name
  right: [(arrow_function body: (_) @body)
          (function_expression body: (_) @body)
          (generator_function body: (_) @body)
          (assignment_expression
            right: [(arrow_function body: (_) @body)
                    (function_expression body: (_) @body)
                    (assignment_expression right: (function_expression body: (_) @body))])]) @function
(assignment_expression
  left: [(identifier) (member_expression)] @name
  right: (class body: (_) @body)) @class

(export_statement
  "default" @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function
(export_statement "default" @name value: (class body: (_) @body)) @class

; Function expressions that have only their own name.
(arguments (function_expression name: (identifier) @name) @function)
(parenthesized_expression (function_expression name: (identifier) @name) @function)
(binary_expression (function_expression name: (identifier) @name) @function)
(ternary_expression (function_expression name: (identifier) @name) @function)
(return_statement (function_expression name: (identifier) @name) @function)

; An import is no definition.
(variable_declarator
  name: (identifier) @name
  value: [(call_expression function: (identifier) @_callee)
          (call_expression function: (call_expression function: (identifier) @_callee))
          (member_expression object: (call_expression function: (identifier) @_callee))]
  (#eq? @_callee "require")) @skip

(program
  [(lexical_declaration (variable_declarator name: (identifier) @name) @variable)
   (variable_declaration (variable_declarator name: (identifier) @name) @variable)])
(export_statement declaration: (_ (variable_declarator name: (identifier) @name) @variable))
