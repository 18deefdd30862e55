"""Conversations, cached answers and the tokens spent."""

TABLES = (
    """CREATE TABLE turns (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        conversation TEXT NOT NULL,
        question TEXT NOT NULL,
        answer TEXT NOT NULL,
        asked_at TEXT NOT NULL
    )""",
    "CREATE INDEX turns_by_conversation ON turns (conversation)",
    """CREATE TABLE quoted_sources (
        turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
        source TEXT NOT NULL,
        PRIMARY KEY (turn, source)
    )""",
    """CREATE TABLE cached_answers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        context TEXT NOT NULL,
        question TEXT NOT NULL,
        answer TEXT NOT NULL
    )""",
    "CREATE INDEX cached_answers_by_context ON cached_answers (context)",
    """CREATE TABLE cached_sources (
        answer INTEGER NOT NULL REFERENCES cached_answers ON DELETE CASCADE,
        source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
        PRIMARY KEY (answer, source)
    )""",
    """CREATE TRIGGER cached_answers_go_with_a_source AFTER DELETE ON cached_sources BEGIN
        DELETE FROM cached_answers WHERE id = old.answer;
    END""",
    """CREATE TABLE token_totals (
        model TEXT NOT NULL,
        task TEXT NOT NULL,
        requests INTEGER NOT NULL,
        input INTEGER NOT NULL,
        output INTEGER NOT NULL,
        PRIMARY KEY (model, task)
    )""",
)
