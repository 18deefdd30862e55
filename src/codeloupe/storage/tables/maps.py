"""What a model wrote about each layer of a map. The computed map is not stored."""

TABLES = (
    """CREATE TABLE map_words (
        source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
        generation TEXT NOT NULL,
        writer TEXT NOT NULL,
        layer TEXT NOT NULL,
        words TEXT NOT NULL,
        PRIMARY KEY (source, generation, writer, layer)
    )""",
)
