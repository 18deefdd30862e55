"""Hono."""

from functools import partial

from codeloupe.inventory.findings import Framework
from codeloupe.inventory.frameworks.javascript.routing import Style, read_routers
from codeloupe.inventory.model import Kind

STYLE = Style(
    packages=["hono", "@hono/zod-openapi"],
    applications=[
        "hono.Hono",
        "hono/tiny.Hono",
        "hono/quick.Hono",
        "@hono/zod-openapi.OpenAPIHono",
    ],
    mounts=["route"],
)
FRAMEWORK = Framework("Hono", [Kind.ENDPOINT], partial(read_routers, STYLE))
