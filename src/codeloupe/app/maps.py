"""A map beyond its layers: its exports, and the words of a model."""

from collections.abc import Sequence
from enum import StrEnum

from codeloupe.app.application import Application
from codeloupe.codemap.exports import diagrams, documents
from codeloupe.codemap.model import Layer, Overview
from codeloupe.errors import CodeloupeError

__all__ = ["MapFormat", "Maps"]


class MapFormat(StrEnum):
    MARKDOWN = "markdown"
    HTML = "html"
    MERMAID = "mermaid"
    PLANTUML = "plantuml"


class Maps:
    """No call here waits for a model. What one has already written is used."""

    def __init__(self, app: Application) -> None:
        self._app = app

    def overview(self, source: str) -> Overview:
        """A source's components and workflows."""
        return self._app.maps.overview(source, wait=False)

    def layer(self, source: str, breadcrumbs: Sequence[str] = ()) -> Layer:
        """The layer under a path of ids. With none, the components."""
        return self._app.maps.drill(source, breadcrumbs, wait=False)

    def export(self, source: str, format: str, breadcrumbs: Sequence[str] = ()) -> str:
        """The map as `markdown`, `html`, `mermaid` or `plantuml`. Mermaid can draw any layer."""
        if format not in list(MapFormat):
            raise CodeloupeError(f"{format!r} is no map format. Use {', '.join(MapFormat)}.")
        if format == MapFormat.MERMAID:
            return diagrams.mermaid(self.layer(source, breadcrumbs))
        if breadcrumbs:
            raise CodeloupeError(f"The {format} export covers a whole source. Leave out the ids.")
        overview = self.overview(source)
        if format == MapFormat.HTML:
            layers = [self.layer(source, [each.id]) for each in overview.components]
            return documents.page(overview, layers)
        write = documents.guide if format == MapFormat.MARKDOWN else diagrams.plantuml
        return write(overview)
