"""What an analyst decided about a requirement and its links, and what a model judged.

A review keeps the requirement's words as well as its id, because ids that the document does not
give can shift. Code is named by symbol id and not by line, with a digest of what it then said.
"""

TABLES = (
    """CREATE TABLE trace_reviews (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        document TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
        source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
        requirement_id TEXT NOT NULL,
        own_id TEXT NOT NULL,
        statement TEXT NOT NULL,
        finding TEXT NOT NULL DEFAULT '',
        note TEXT NOT NULL DEFAULT '',
        code_digest TEXT NOT NULL,
        reviewed_at TEXT NOT NULL
    )""",
    "CREATE INDEX trace_reviews_by_pair ON trace_reviews (document, source)",
    """CREATE TABLE trace_links (
        review INTEGER NOT NULL REFERENCES trace_reviews ON DELETE CASCADE,
        symbol TEXT NOT NULL,
        choice TEXT NOT NULL,
        code_digest TEXT NOT NULL,
        decided_at TEXT NOT NULL,
        PRIMARY KEY (review, symbol)
    )""",
    """CREATE TABLE trace_judgements (
        key TEXT PRIMARY KEY,
        judgement TEXT NOT NULL
    )""",
    """CREATE TABLE judged_sources (
        key TEXT NOT NULL REFERENCES trace_judgements ON DELETE CASCADE,
        source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
        PRIMARY KEY (key, source)
    )""",
    """CREATE TRIGGER judgements_go_with_a_source AFTER DELETE ON judged_sources BEGIN
        DELETE FROM trace_judgements WHERE key = old.key;
    END""",
)
