import random

import bm25s
import numpy as np
import pytest
from rank_bm25 import BM25Okapi

from codeloupe.storage import postings
from codeloupe.storage.keywords import K1, B, Counts, KeywordIndex, idf, write_keywords
from codeloupe.storage.terms import packed_id, packed_ids
from codeloupe.text.tokens import terms


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    rng = random.Random(7)
    vocabulary = [f"w{number}" for number in range(3000)]
    weights = [1 / (rank + 20) for rank in range(3000)]
    rows = [rng.choices(vocabulary, weights, k=rng.randint(5, 120)) for _ in range(2000)]
    folder = tmp_path_factory.mktemp("keywords") / "field"
    packed = postings.pack([b"".join(map(packed_id, row)) for row in rows])
    write_keywords(folder, Counts.of(packed), len(rows))
    index = KeywordIndex(folder, len(rows))
    queries = [rng.sample(vocabulary[100:1500], 3) for _ in range(40)]
    scores = [
        index.scores({t: idf(len(index.rows_with(t)), len(rows)) for t in q}) for q in queries
    ]
    return rows, queries, scores


def test_the_ranking_agrees_with_rank_bm25(collection):
    rows, queries, scores = collection
    peer = BM25Okapi(rows, k1=K1, b=B)
    for query, ours in zip(queries, scores, strict=True):
        theirs = peer.get_scores(query)
        assert np.array_equal(ours > 0, theirs > 0)
        # The two differ by a constant factor, and slightly in IDF.
        np.testing.assert_allclose(ours * (K1 + 1), theirs, rtol=0.05)
        assert theirs[ours.argmax()] >= 0.99 * theirs.max()


def test_the_matrix_is_the_one_that_bm25s_would_build(collection):
    rows, queries, scores = collection
    peer = bm25s.BM25(k1=K1, b=B, method="lucene")
    peer.index(rows, show_progress=False)
    for query, ours in zip(queries, scores, strict=True):
        np.testing.assert_allclose(ours, peer.get_scores(query), rtol=1e-4)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("parseHTTPHeaders", ["pars", "http", "header", "parsehttphead"]),
        ("parse_http_headers", ["pars", "http", "header", "parsehttphead"]),
        ("Café ﬁles", ["cafe", "file"]),
        ("退款API", ["退", "款", "退款", "api"]),
        ("حَبيبي", ["حبيبي"]),
        ("Привет_Мир", ["привет", "мир", "приветмир"]),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected


def test_the_fast_path_gives_the_same_terms():
    rng = random.Random(3)
    alphabet = [*"abzABZ019_ .,(\n-’é—ß", "e\u0301", "\u00ad", "請求", "ﬁ", "हिन्दी", "Ｘ"]
    for _ in range(500):
        text = "".join(rng.choices(alphabet, k=30))
        assert packed_ids(text) == b"".join(map(packed_id, terms(text))), text
