"""Where a file asks a framework for something, and which classes it offers to one."""

from tree_sitter import Node

from codeloupe.graph.extraction.bindings import NameBinder
from codeloupe.graph.extraction.expressions import ExpressionBuilder
from codeloupe.graph.extraction.outline import Captures
from codeloupe.languages.facts import FUNCTIONS, Site


def find_injections(builder: ExpressionBuilder, nodes: Captures) -> tuple[Site, ...]:
    def asked_for(node: Node) -> int:
        is_type = builder.dialect.injects_by_type
        return builder.instance(builder.type(node)) if is_type else builder.value(node)

    sites = (_site(builder, node, asked_for(node)) for node in nodes["injected"])
    return tuple(site for site in sites if site.expression)


def find_providers(binder: NameBinder, nodes: Captures) -> tuple[Site, ...]:
    """The classes that are registered with a container, or marked for one to find."""
    builder = binder.builder
    sites = [
        _site(builder, node, builder.value(node) or builder.type(node))
        for node in nodes["provider"]
    ]
    for number, decorators in binder.decorated.items():
        name, _, kind, line, *_ = builder.declarations[number]
        if kind not in FUNCTIONS and not builder.dialect.components.isdisjoint(decorators):
            sites.append(Site(number, line, name, builder.declared(number)))
    return tuple(sites)


def _site(builder: ExpressionBuilder, node: Node, expression: int) -> Site:
    name = builder.last_name(builder.name_node(node) or node)
    return Site(builder.scopes.around(node).caller, builder.line(node), name, expression)
