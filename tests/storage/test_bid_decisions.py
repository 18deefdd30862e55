"""What users decide about a bid is typed, outlasts an update, and goes with its source."""

from dataclasses import dataclass

import pytest

from codeloupe.errors import NotFoundError
from codeloupe.storage.bid_decisions import BidDecisions
from tests.support.files import write


@dataclass(frozen=True)
class Note:
    words: tuple[str, ...]


def test_decisions_last_as_long_as_their_source(open_bench, tmp_path):
    bench = open_bench(embeddings=False)
    write(tmp_path / "bid", {"rfp.md": "The supplier shall deliver."})
    bench.ingest(tmp_path / "bid")
    notes = BidDecisions(bench._app.store.database, "note", Note)
    ticks = BidDecisions(bench._app.store.database, "tick", bool)
    notes.save("bid", "a", Note(("first",)))
    notes.save("bid", "a", Note(("second",)))
    ticks.save("bid", "a", True)
    ticks.save("bid", "b", True)
    ticks.delete("bid", "a")

    write(tmp_path / "bid", {"rfp.md": "The supplier shall deliver on time."})
    bench.ingest(tmp_path / "bid")
    assert notes.of("bid") == {"a": Note(("second",))}
    assert ticks.everywhere() == [("bid", "b", True)]
    assert "2 decisions about the bid" in "\n".join(bench.ingestion.losses("bid"))

    bench.remove("bid")
    assert notes.everywhere() == []
    with pytest.raises(NotFoundError):
        ticks.save("bid", "a", True)
