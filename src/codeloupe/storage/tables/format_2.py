"""What format 2 adds to the tables of format 1."""

STATEMENTS = (
    # JSON, described in `requirements/reviews/model.py`. In a row from format 1 they are NULL
    # until the review is next read, and `code_digest` stands in for them.
    "ALTER TABLE trace_reviews ADD COLUMN context TEXT",
    "ALTER TABLE trace_reviews ADD COLUMN baseline TEXT",
    "ALTER TABLE trace_links ADD COLUMN fingerprint TEXT",
    # Where the source was when the plan was made. Empty if it has been ingested again since then,
    # because format 1 let any folder take over a name.
    "ALTER TABLE plans ADD COLUMN origin TEXT NOT NULL DEFAULT ''",
    """UPDATE plans SET origin = coalesce(
        (SELECT origin FROM sources WHERE name = plans.source AND indexed_at <= plans.created_at),
        ''
    )""",
    # `value` is JSON, of the type that its kind has in `storage/bid_decisions.py`.
    """CREATE TABLE bid_decisions (
        source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        value TEXT NOT NULL,
        decided_at TEXT NOT NULL,
        PRIMARY KEY (source, kind, key)
    )""",
)
