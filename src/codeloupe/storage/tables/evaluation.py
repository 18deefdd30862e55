"""Saved golden sets, and evaluation runs with their cases as JSON."""

TABLES = (
    """CREATE TABLE golden_questions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        golden TEXT NOT NULL,
        key TEXT NOT NULL,
        question TEXT NOT NULL,
        UNIQUE (golden, key)
    )""",
    """CREATE TABLE golden_sources (
        question_id INTEGER NOT NULL REFERENCES golden_questions ON DELETE CASCADE,
        source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
        PRIMARY KEY (question_id, source)
    )""",
    """CREATE TRIGGER golden_questions_go_with_a_source AFTER DELETE ON golden_sources BEGIN
        DELETE FROM golden_questions WHERE id = old.question_id;
    END""",
    """CREATE TABLE evaluation_runs (
        id TEXT PRIMARY KEY,
        summary TEXT NOT NULL,
        cases TEXT NOT NULL
    )""",
    """CREATE TABLE evaluated_sources (
        run TEXT NOT NULL REFERENCES evaluation_runs ON DELETE CASCADE,
        source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
        PRIMARY KEY (run, source)
    )""",
    """CREATE TRIGGER evaluation_runs_go_with_a_source AFTER DELETE ON evaluated_sources BEGIN
        DELETE FROM evaluation_runs WHERE id = old.run;
    END""",
)
