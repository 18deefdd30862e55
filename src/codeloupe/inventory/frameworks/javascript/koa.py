"""Koa with its router."""

from functools import partial

from codeloupe.inventory.findings import Framework
from codeloupe.inventory.frameworks.javascript.routing import Style, read_routers
from codeloupe.inventory.model import Kind

STYLE = Style(
    packages=["koa", "koa-router", "@koa/router"],
    applications=["koa"],
    routers=["koa-router", "@koa/router", "@koa/router.Router"],
)
FRAMEWORK = Framework("Koa", [Kind.ENDPOINT], partial(read_routers, STYLE))
