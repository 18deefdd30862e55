"""The sources and their pointers."""

TABLES = (
    """CREATE TABLE sources (
        name TEXT PRIMARY KEY,
        kind TEXT NOT NULL,
        origin TEXT NOT NULL,
        included TEXT NOT NULL DEFAULT '[]',
        generation TEXT,
        vectors TEXT,
        vectors_for TEXT,
        graph TEXT,
        graph_for TEXT,
        revision TEXT NOT NULL DEFAULT '',
        files INTEGER NOT NULL DEFAULT 0,
        passages INTEGER NOT NULL DEFAULT 0,
        symbols INTEGER NOT NULL DEFAULT 0,
        indexed_at TEXT
    )""",
)
