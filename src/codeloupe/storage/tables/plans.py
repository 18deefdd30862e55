"""Plans, each with its change and its log, as JSON."""

TABLES = (
    """CREATE TABLE plans (
        id TEXT PRIMARY KEY,
        source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
        title TEXT NOT NULL,
        created_at TEXT NOT NULL,
        record TEXT NOT NULL
    )""",
    "CREATE INDEX plans_by_source ON plans (source)",
)
