"""Removal's warning names everything that removal erases."""

import shutil

from tests.storage.make_home import HOMES
from tests.storage.test_homes import row_counts

NAMED_AS = {
    "turns": "stored answer",
    "cached_answers": "cached answer",
    "trace_reviews": "requirement review",
    "trace_judgements": "requirement judgement",
    "golden_questions": "golden question",
    "evaluation_runs": "evaluation run",
    "map_words": "map layer",
    "plans": "plan",
}
PARTS_OF_THOSE = {
    *("sources", "quoted_sources", "cached_sources", "trace_links"),
    *("judged_sources", "golden_sources", "evaluated_sources"),
}


def test_every_table_that_loses_rows_is_named_with_its_count(home, open_bench):
    shutil.unpack_archive(HOMES / "format-1.zip", home)
    bench = open_bench(embeddings=False)
    bench._app.uploads.add("code", "library/fines.py", b"FINE = 1\n", replace=True)
    warning = "\n".join(bench._app.ingestor.removals.losses("code"))
    before = row_counts(home / "catalog.sqlite")
    bench.remove("code")
    after = row_counts(home / "catalog.sqlite")

    lost = {table: before[table] - rows for table, rows in after.items() if rows < before[table]}
    assert set(lost) - PARTS_OF_THOSE == set(NAMED_AS)
    for table, noun in NAMED_AS.items():
        assert f"\n{lost[table]} {noun}" in warning
    for files in ("its index of 5 files", "5 uploaded files", "1 replaced version", "1 backup"):
        assert files in warning
