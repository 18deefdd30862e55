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
)
