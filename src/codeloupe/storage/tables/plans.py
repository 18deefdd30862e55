TABLES: tuple[str, ...] = ()
