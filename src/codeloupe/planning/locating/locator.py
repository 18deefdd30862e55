"""Ranks the files that a feature request or a bug report would change."""

import numpy as np

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.planning.locating.codebase import Codebase
from codeloupe.planning.locating.explainer import Explainer
from codeloupe.planning.locating.model import Location
from codeloupe.planning.locating.request import read_request
from codeloupe.planning.locating.signals import gather_signals
from codeloupe.planning.locating.weights import Weights
from codeloupe.search.searcher import check_length
from codeloupe.tools.resources import Resources


class Locator:
    def __init__(self, resources: Resources) -> None:
        self.weights = Weights()
        self._resources = resources

    def source_for(self, source: str | None) -> str:
        """The named source, or else the only one that has code."""
        catalog = self._resources.store.catalog
        if source is not None:
            return catalog.get(source).name
        with_code = [record.name for record in catalog.all() if record.symbols]
        if not with_code:
            raise NotFoundError(
                "No source has code with definitions. Ingest a repository, or name the source."
            )
        if len(with_code) > 1:
            raise CodeloupeError(
                f"Several sources have code: {', '.join(with_code)}. Name the one to change."
            )
        return with_code[0]

    def locate(self, request: str, source: str | None, k: int) -> list[Location]:
        """Best first. It waits for the call graph, so that the answer does not depend on when."""
        check_length(request, self._resources.settings())
        if not request.strip():
            raise CodeloupeError("The request is empty. Describe the feature or the bug.")
        if k < 0:
            raise CodeloupeError(f"The number of files cannot be negative, and {k} was given.")
        code = Codebase(self._resources.graphs.of(self.source_for(source)))
        signals = gather_signals(read_request(request), code)
        scores = signals.total(self.weights)
        explainer = Explainer(code, signals, self.weights)
        best = np.argsort(-scores, kind="stable")[:k].tolist()
        return [explainer.location(file, float(scores[file])) for file in best if scores[file] > 0]
