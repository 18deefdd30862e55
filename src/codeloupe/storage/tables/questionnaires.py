"""Buyers' questionnaires with their drafts and approved answers. They are part of format 2."""

TABLES = (
    """CREATE TABLE questionnaires (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        columns TEXT NOT NULL,
        content BLOB NOT NULL
    )""",
    """CREATE TABLE questionnaire_libraries (
        questionnaire INTEGER NOT NULL REFERENCES questionnaires ON DELETE CASCADE,
        source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
        PRIMARY KEY (questionnaire, source)
    )""",
    """CREATE TABLE questionnaire_answers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        questionnaire INTEGER NOT NULL REFERENCES questionnaires ON DELETE CASCADE,
        item TEXT NOT NULL,
        question TEXT NOT NULL,
        kind TEXT NOT NULL,
        saved_at TEXT NOT NULL,
        lost_a_source INTEGER NOT NULL DEFAULT 0,
        UNIQUE (questionnaire, item, question, kind)
    )""",
    # An answer is stored in parts, so that removing a source erases only those that quote it.
    """CREATE TABLE answer_parts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        answer INTEGER NOT NULL REFERENCES questionnaire_answers ON DELETE CASCADE,
        content TEXT NOT NULL
    )""",
    "CREATE INDEX answer_parts_by_answer ON answer_parts (answer)",
    """CREATE TABLE answer_part_sources (
        part INTEGER NOT NULL REFERENCES answer_parts ON DELETE CASCADE,
        source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
        PRIMARY KEY (part, source)
    )""",
    """CREATE TRIGGER answer_parts_go_with_a_source AFTER DELETE ON answer_part_sources BEGIN
        UPDATE questionnaire_answers SET lost_a_source = 1
            WHERE id = (SELECT answer FROM answer_parts WHERE id = old.part);
        DELETE FROM answer_parts WHERE id = old.part;
    END""",
)
