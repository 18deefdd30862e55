import pytest

from codeloupe.inventory.schema import Schema, migration_order
from codeloupe.inventory.sql.ddl import apply_sql
from codeloupe.inventory.sql.queries import UNKNOWN, TableAccess, table_access


def after(sql):
    """Each table as `name(column type, *primary, key>other)`."""
    schema = Schema()
    apply_sql(schema, sql, "schema.sql")
    assert not schema.gaps
    return [
        "{}({})".format(
            table.name,
            ", ".join(
                [f"{'*' * c.is_primary}{c.name} {c.type}".strip() for c in table.columns]
                + [f"{r.column}>{r.table}" for r in table.relations]
            ),
        )
        for table in schema.tables()
    ]


@pytest.mark.parametrize(
    ("sql", "tables"),
    [
        (
            'CREATE TABLE IF NOT EXISTS public."User" (id serial PRIMARY KEY, key text, '
            "tags text[], price numeric(8, 2) DEFAULT 0, boss int REFERENCES public.user (id))",
            ["User(*id serial, key text, tags text[], price numeric(8, 2), boss int, boss>User)"],
        ),
        (
            "CREATE TABLE `a` (`id` INT(4) UNSIGNED NOT NULL, `b` int COMMENT 'it\\'s; ok', "
            "PRIMARY KEY (`id`), KEY by_b (b), INDEX(b)) ENGINE=InnoDB;"
            "ALTER TABLE a CHANGE b c text, ADD d date AFTER c; RENAME TABLE a TO z",
            ["z(*id INT(4) UNSIGNED, c text, d date)"],
        ),
        (
            "CREATE TABLE [dbo].[A] ([Id] [int] IDENTITY(1,1), CONSTRAINT [PK] PRIMARY KEY "
            "CLUSTERED ([Id] ASC) WITH (PAD_INDEX = OFF)) ON [PRIMARY]\nGO\n"
            "ALTER TABLE [A] ADD b int, c int\nGO\nCREATE TABLE #work (a int)\nGO\n"
            "ALTER TABLE A WITH CHECK ADD CONSTRAINT f FOREIGN KEY(b) REFERENCES [dbo].[B] (Id)",
            ["A(*Id [int], b int, c int, b>B)"],
        ),
        (
            "create table a (id int, b int, c int); create table t (a_id int references a);"
            "alter table a drop column if exists b, alter column c type bigint using c::bigint;"
            "alter table a rename column c to d; alter table a rename to e;"
            "alter table e owner to me; alter table e alter d drop not null",
            ["t(a_id int, a_id>e)", "e(id int, d bigint)"],
        ),
        ("create table a (x); create table b (y); drop table if exists a, b cascade", []),
        ("DROP TABLE a IF EXISTS; CREATE TABLE a (x NOT NULL)", ["a(x)"]),
        (
            "create table a (b int); DO $$ BEGIN alter table a add constraint f foreign key (b) "
            "references c (id); EXCEPTION WHEN duplicate_object THEN null; END $$;",
            ["a(b int, b>c)"],
        ),
        (
            "create table a (b int references c); alter table a drop constraint a_b_fkey",
            ["a(b int)"],
        ),
        (
            "-- create table no (a int);\ncreate temp table t (a int);"
            "insert into log values ('create table no (a int)');"
            "create function f() returns void as $$ create table no (a int) $$ language sql;",
            [],
        ),
        (
            "COPY a (b) FROM stdin;\nit's\n\\.\ncreate table ${schema}.a (b int);"
            "create table a_2024 partition of a default; create table c (like a)",
            ["a(b int)", "c(b int)"],
        ),
    ],
)
def test_a_script_leaves_these_tables(sql, tables):
    assert after(sql) == tables


def test_tables_and_columns_have_their_lines():
    schema = Schema()
    apply_sql(schema, "\ncreate table a (\n  b int\n);\nalter table a\n  add c int;", "m.py", 10)
    (table,) = schema.tables()
    assert (table.label, [column.line for column in table.columns]) == ("m.py:11-13", [12, 15])


@pytest.mark.parametrize("sql", ["create table ${prefix}a (b int)", "create table a (b 'open"])
def test_what_cannot_be_read_is_a_gap(sql):
    schema = Schema()
    apply_sql(schema, sql, "a.sql")
    assert (schema.tables(), len(schema.gaps)) == ([], 1)


def test_versions_sort_as_numbers():
    names = ["V1__z.sql", "V1_1__a.sql", "V2__b.sql", "V10__a.sql"]
    assert sorted(set(names), key=migration_order) == names


@pytest.mark.parametrize(
    ("sql", "access"),
    [
        ("SELECT * FROM a JOIN public.b x ON x.id = a.id WHERE c = %s", (("a", "b"), ())),
        ("insert into a (b) select b from c where d = :d", (("c",), ("a",))),
        ("UPDATE `a` SET b = #{b} WHERE id IN (SELECT id FROM c)", (("c",), ("a",))),
        ("with old as (delete from a returning *) select * from old", ((), ("a",))),
        ("DELETE x FROM a x JOIN b ON b.id = x.id", (("b",), ("a",))),
        ("replace into a values (?1); truncate table b", ((), ("a", "b"))),
        ("select * from a where ", (("a",), ())),
        (f"select * from {UNKNOWN} join b using (id)", (("b",), (), False)),
    ],
)
def test_the_tables_that_a_query_uses(sql, access):
    assert table_access(sql) == TableAccess(*access)


@pytest.mark.parametrize(
    "text", ["", "Update failed", "Select one of the files from the list below"]
)
def test_other_text_is_no_query(text):
    assert table_access(text) is None
