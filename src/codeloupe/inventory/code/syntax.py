"""What the inventory needs to know of syntax trees, beyond the call graph's dialects.

The tables are keyed by node type. Grammars that share a type's name mean the same by it.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from codeloupe.languages import dialect_for
from codeloupe.languages.dialect import Child, Form, Shape, forms, words


class Binding(NamedTuple):
    """The children of a node that gives a name a value or a type. The first that exists counts.

    Where a grammar names no fields, `(a)` is the child of type `a`, and `=` what follows that sign.
    """

    target: tuple[Child, ...]
    value: tuple[Child, ...] = ()


def _bindings(binding: Binding, node_types: str) -> dict[str, Binding]:
    return dict.fromkeys(node_types.split(), binding)


ASSIGNMENTS = {
    **_bindings(Binding(("left",), ("right",)), "assignment assignment_expression"),
    **_bindings(Binding(("left",), ("right",)), "short_var_declaration assignment_statement"),
    **_bindings(Binding(("name",), ("value",)), "var_spec const_spec const_item static_item"),
    **_bindings(Binding(("name",), ("value",)), "public_field_definition enum_assignment"),
    "variable_declarator": Binding(("name",), ("value", 1)),
    "named_expression": Binding(("name",), ("value",)),
    "field_definition": Binding(("property",), ("value",)),
    "let_declaration": Binding(("pattern",), ("value",)),
    "property_declaration": Binding(("name", "(variable_declaration)"), ("value", "=")),
    "property_element": Binding(("name",), ("default_value",)),
    "field_declaration": Binding(("name",)),
    "const_element": Binding((0,), (1,)),
    "as_pattern": Binding(("alias",), (0,)),
}
PARAMETERS = {
    **_bindings(Binding(("name",), ("value",)), "default_parameter typed_default_parameter"),
    **_bindings(Binding(("pattern",), ("value",)), "required_parameter"),
    **_bindings(Binding(("name",)), "formal_parameter parameter_declaration"),
    **_bindings(Binding(("name",), ("default_value",)), "simple_parameter"),
    "property_promotion_parameter": Binding(("name",), ("default_value",)),
    "optional_parameter": Binding(("pattern", "name"), ("value",)),
    "typed_parameter": Binding((0,)),
    "class_parameter": Binding(("(identifier)",), ("=",)),
    "parameter": Binding(("name", "pattern", 0)),
}
PARAMETER_LISTS = words(
    "parameters formal_parameters parameter_list lambda_parameters method_parameters "
    "block_parameters closure_parameters function_value_parameters class_parameters "
    "inferred_parameters"
)
LOOPS = {
    "for_statement": Binding(("left",), ("right",)),
    "for_in_statement": Binding(("left",), ("right",)),
    "for_in_clause": Binding(("left",), ("right",)),
    "foreach_statement": Binding(("left",), ("right",)),
    "enhanced_for_statement": Binding(("name",), ("value",)),
}
FUNCTIONS = words(
    "function_definition function_declaration generator_function_declaration method_definition "
    "method_declaration constructor_declaration function_item method singleton_method "
    "local_function_statement lambda arrow_function function_expression lambda_expression "
    "func_literal closure_expression anonymous_function lambda_literal"
)
CLASSES = words(
    "class_definition class_declaration abstract_class_declaration class interface_declaration "
    "enum_declaration record_declaration struct_declaration object_declaration type_spec "
    "annotation_type_declaration struct_item trait_declaration"
)
BASE_LISTS = words(
    "class_heritage extends_clause implements_clause superclass super_interfaces type_list "
    "extends_interfaces base_list base_clause class_interface_clause delegation_specifiers"
)
DECORATORS = words("decorator annotation marker_annotation attribute attribute_item")
DECORATOR_LISTS = words("modifiers attribute_list attribute_group")
DECLARATIONS = words(
    "variable_declaration field_declaration local_variable_declaration property_declaration "
    "constant_declaration"
)
"""They hold the type and the decorators of the names that are declared inside them."""
BRANCHES = words("if_statement")
RETURNS = words("return_statement return_expression")
SPREADS = words("list_splat dictionary_splat spread_element splat_argument variadic_argument")
INTERPOLATIONS = words("interpolation template_substitution")
CONCATENATIONS = words("binary_operator binary_expression binary additive_expression")
TYPE_ARGUMENTS = words("type_arguments type_argument_list type_parameter")
ESCAPES = {"\\n": "\n", "\\t": "\t", "\\\n": "", "\\\\": "\\", '\\"': '"', "\\'": "'"}

_ANNOTATION = Form(Shape.CALL, "name", "arguments")
_FORMS: dict[str, dict[str, Form]] = {
    "python": {
        "dictionary": Form(Shape.RECORD),
        "pair": Form(Shape.KEYWORD, "key", "value"),
        "concatenated_string": Form(Shape.STRING),
        "generic_type": Form(Shape.INDEX, 0),
        **forms(Form(Shape.INNER, 0), "type decorator"),
    },
    "javascript": {
        **forms(Form(Shape.INNER, 0), "decorator type_annotation as_expression"),
        "type_identifier": Form(Shape.NAME),
        "generic_type": Form(Shape.INDEX, "name"),
        "nested_type_identifier": Form(Shape.MEMBER, "module", "name"),
    },
    "jvm": {
        **forms(_ANNOTATION, "annotation marker_annotation"),
        "element_value_pair": Form(Shape.KEYWORD, "key", "value"),
        **forms(Shape.LIST, "element_value_array_initializer array_initializer"),
        "type_identifier": Form(Shape.NAME),
        "generic_type": Form(Shape.INDEX, 0),
        **forms(Form(Shape.MEMBER, 0, -1), "scoped_identifier scoped_type_identifier"),
        "class_literal": Form(Shape.INNER, 0),
        "array_creation_expression": Form(Shape.INNER, -1),
    },
    "kotlin": {
        "user_type": Form(Shape.TYPE),
        "value_argument": Form(Shape.KEYWORD, -2, -1),
        "collection_literal": Form(Shape.LIST),
        "multiline_string_literal": Form(Shape.STRING),
        "callable_reference": Form(Shape.MEMBER, -2, -1),
        **forms(Form(Shape.INNER, -1), "annotation annotated_lambda primary_constructor"),
        **forms(Form(Shape.INNER, -1), "nullable_type type_projection delegation_specifier"),
        "variable_declaration": Form(Shape.INNER, 0),
    },
    "csharp": {
        **forms(Form(Shape.INNER, 0), "nullable_type typeof_expression arrow_expression_clause"),
        **forms(Form(Shape.INNER, 0), "collection_element expression_element"),
        **forms(Form(Shape.INNER, -1), "array_creation_expression"),
        **forms(Form(Shape.INNER, -1), "implicit_array_creation_expression"),
        **forms(Shape.LIST, "collection_expression initializer_expression"),
        "qualified_name": Form(Shape.MEMBER, "qualifier", "name"),
        "raw_string_literal": Form(Shape.STRING),
        "attribute": Form(Shape.CALL, "name", 1),
        "attribute_argument": Form(Shape.KEYWORD, "name", -1),
        "interpolated_string_expression": Form(Shape.STRING),
        "verbatim_string_literal": Form(Shape.STRING),
        "generic_name": Form(Shape.INDEX, 0),
    },
    "go": {
        **forms(Shape.NAME, "type_identifier package_identifier"),
        "qualified_type": Form(Shape.MEMBER, "package", "name"),
        "pointer_type": Form(Shape.INNER, 0),
        "composite_literal": Form(Shape.NEW, "type", "body"),
        "keyed_element": Form(Shape.KEYWORD, 0, 1),
    },
    "rust": {
        **forms(Form(Shape.INNER, 0), "attribute_item try_expression"),
        "attribute": Form(Shape.CALL, 0, "arguments"),
        "macro_invocation": Form(Shape.CALL, "macro", -1),
        "raw_string_literal": Form(Shape.STRING),
        "reference_type": Form(Shape.INNER, "type"),
    },
    "ruby": {
        "hash": Form(Shape.RECORD),
        "scope_resolution": Form(Shape.MEMBER, "scope", "name"),
        **forms(Shape.LIST, "symbol_array string_array"),
        **forms(Shape.STRING, "simple_symbol hash_key_symbol bare_symbol bare_string"),
        "heredoc_body": Form(Shape.STRING),
    },
    "php": {
        "array_element_initializer": Form(Shape.KEYWORD, -2, -1),
        "class_constant_access_expression": Form(Shape.MEMBER, 0, 1),
        **forms(Form(Shape.INNER, 0), "named_type optional_type"),
        **forms(Shape.STRING, "heredoc_body nowdoc_body"),
    },
}
"""By family or language: where the inventory reads a node otherwise than the call graph does."""


@cache
def forms_of(language: str) -> Mapping[str, Form]:
    dialect = dialect_for(language)
    return {**dialect.forms, **_FORMS.get(dialect.family, {}), **_FORMS.get(language, {})}
