(comment) @comment

(module name: (_) @name) @members
(class name: (_) @name) @class
(method name: (_) @name !body "end" @body) @function
(method name: (_) @name) @function
(singleton_method name: (_) @name !body "end" @body) @method
(singleton_method name: (_) @name) @method
(assignment left: (constant) @name) @constant
