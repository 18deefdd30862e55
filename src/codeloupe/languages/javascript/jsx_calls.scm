; An element with a lower-case name is HTML, not a component.
([(jsx_opening_element name: (_) @_name) (jsx_self_closing_element name: (_) @_name)] @call
  (#match? @_name "^[A-Z]|[.]"))
(jsx_expression (identifier) @reference)
