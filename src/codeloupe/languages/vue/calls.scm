; What the options of a component offer to `this` and to the template.
((pair key: (_) @_name value: (object) @options)
  (#any-of? @_name "methods" "computed" "components"))
