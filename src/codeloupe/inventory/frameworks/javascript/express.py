"""Express."""

from functools import partial

from codeloupe.inventory.findings import Framework
from codeloupe.inventory.frameworks.javascript.routing import Style, read_routers
from codeloupe.inventory.model import Kind

STYLE = Style(
    packages=["express", "express-promise-router"],
    applications=["express"],
    routers=["express.Router", "express-promise-router"],
    next_position=2,
)
FRAMEWORK = Framework("Express", [Kind.ENDPOINT], partial(read_routers, STYLE))
