"""The map for a page or an export, and a language model's description of it in the background."""

from collections.abc import Sequence

from codeloupe.app.application import Application
from codeloupe.app.export_formats import MapFormat
from codeloupe.codemap import presentation
from codeloupe.codemap.exports.html import to_html
from codeloupe.codemap.exports.markdown import to_markdown
from codeloupe.codemap.exports.mermaid import to_mermaid
from codeloupe.codemap.exports.plantuml import to_plantuml
from codeloupe.codemap.exports.svg import COLOURS, STYLE, Colouring, to_svg
from codeloupe.codemap.model import Layer, Overview
from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Excerpt

__all__ = ["COLOURS", "STYLE", "Colouring", "Maps", "presentation", "to_svg"]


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

    def lines(self, source: str, path: str, first: int = 1, last: int | None = None) -> Excerpt:
        """Lines of a file as the map numbers them, to its end by default."""
        return self._app.maps.lines(source, path, first, last)

    def export(self, source: str, format: str, breadcrumbs: Sequence[str] = ()) -> str:
        """The map in a `MapFormat`, such as "html". Only Mermaid can draw any layer."""
        if format not in list(MapFormat):
            raise CodeloupeError(f"{format!r} is not a map format. Use {', '.join(MapFormat)}.")
        chosen = MapFormat(format)
        if breadcrumbs and chosen is not MapFormat.MERMAID:
            raise CodeloupeError(f"The {format} export covers a whole source. Leave out the ids.")
        match chosen:
            case MapFormat.MARKDOWN:
                return to_markdown(self.overview(source))
            case MapFormat.HTML:
                overview = self.overview(source)
                return to_html(overview, [self.layer(source, [c.id]) for c in overview.components])
            case MapFormat.MERMAID:
                return to_mermaid(self.layer(source, breadcrumbs))
            case MapFormat.PLANTUML:
                return to_plantuml(self.overview(source))

    def needs_description(self, layer: Layer) -> bool:
        """Whether a model is chosen, and has neither described this layer nor failed to."""
        return self._app.maps.needs_description(layer)

    def start_description(self, layer: Layer) -> None:
        """Have the model describe a layer in the background, unless it is already doing so."""
        self._app.maps.start_description(layer.source, layer.breadcrumbs)

    def stop_descriptions(self) -> None:
        """Stop the model. The layer keeps its computed text, with a notice."""
        self._app.maps.stop_descriptions()

    def forget_failures(self) -> None:
        """Let the model try again the layers on which it failed or was stopped."""
        self._app.maps.forget_failures()
