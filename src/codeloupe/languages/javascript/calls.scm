(class_heritage (_) @base)
(formal_parameters (assignment_pattern left: (_) @parameter right: (_) @value))
(formal_parameters [(identifier) (object_pattern) (array_pattern) (rest_pattern)] @parameter)
(field_definition property: (_) @field value: (_) @value)
