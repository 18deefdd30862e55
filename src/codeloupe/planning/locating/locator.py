"""From a request to the files that it would change."""

import numpy as np

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.planning.locating.model import Location
from codeloupe.search.corpus import ROLES, Corpus, Member
from codeloupe.search.query import plain_query
from codeloupe.search.roles import Role
from codeloupe.search.searcher import check_length
from codeloupe.storage.content import Field
from codeloupe.toolbox.kit import Kit


class Locator:
    def __init__(self, kit: Kit) -> None:
        self._kit = kit

    def source_for(self, source: str | None) -> str:
        """The named source, or else the only one that has code."""
        catalog = self._kit.store.catalog
        if source is not None:
            return catalog.get(source).name
        with_code = [record.name for record in catalog.all() if record.symbols]
        if not with_code:
            raise NotFoundError("No source has code. Ingest a repository first.")
        if len(with_code) > 1:
            raise CodeloupeError(
                f"Several sources have code: {', '.join(with_code)}. Name the one to change."
            )
        return with_code[0]

    def locate(self, request: str, source: str | None, k: int) -> list[Location]:
        check_length(request, self._kit.settings())
        if not request.strip():
            raise CodeloupeError("The request is empty. Describe the feature or the bug.")
        if k < 0:
            raise CodeloupeError(f"The number of files cannot be negative, and {k} was given.")
        store = self._kit.store
        generation = store.generation(store.catalog.get(self.source_for(source)))
        member = Member(generation, None, False)
        weights = Corpus([member]).rarity(Field.FILE, plain_query(request).terms)
        scores = generation.keywords[Field.FILE].scores(weights)
        scores *= np.where(member.file_roles == ROLES.index(Role.CODE), 1, 0.3)
        found = []
        for number in np.argsort(-scores, kind="stable")[:k]:
            file = generation.files[number]
            if scores[number] > 0:
                found.append(
                    Location(
                        source=generation.source,
                        path=file.path,
                        symbols=tuple(generation.symbols(file)[:3]),
                        reason="Shares words with the request.",
                        score=float(scores[number]),
                    )
                )
        return found
