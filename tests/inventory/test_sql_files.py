import pytest

from tests.inventory.support import inventory_of, named


def columns(text):
    tables = named(inventory_of(text), "table").values()
    return {t.name: [c.name for c in t.columns] for t in tables if t.context == "application"}


@pytest.mark.parametrize(
    "first, second, third, undo",
    [
        ("db/migration/z/V1__a.sql", "db/migration/V1_1__b.sql", "db/migration/a/V10__c.sql",
         "db/migration/U10__c.sql"),
        ("db/1_a.up.sql", "db/2_b.up.sql", "db/10_c.up.sql", "db/10_c.down.sql"),
        ("migrations/2023_z/up.sql", "migrations/2024_b/up.sql", "migrations/2025_a/up.sql",
         "migrations/2025_a/down.sql"),
        ("sql/v1/z.sql", "sql/v2/b.sql", "sql/v10/a.sql", "sql/drop_all.sql"),
    ],
)  # fmt: skip
def test_migrations_run_forwards_in_the_order_of_their_versions(first, second, third, undo):
    assert columns(f"""
=== {third}
ALTER TABLE members DROP COLUMN fax; ALTER TABLE members ADD phone text; DROP TABLE drafts;
=== {undo}
DROP TABLE members;
=== {second}
ALTER TABLE people RENAME TO members;
=== {first}
CREATE TABLE people (id int, fax text); CREATE TABLE drafts (id int);
=== docker/init.sql
CREATE TABLE drafts (id int);
""") == {"members": ["id", "phone"]}


@pytest.mark.parametrize(
    "up, down",
    [
        ("-- +goose Up", "-- +goose Down"),
        ("-- migrate:up", "-- migrate:down"),
        ("# --- !Ups", "# --- !Downs"),
        ("-- loans", "-- //@UNDO"),
        ("-- loans", "---- create above / drop below ----"),
    ],
)
def test_the_section_that_undoes_a_migration_is_ignored(up, down):
    text = f"=== db/01_a.sql\n{up}\nCREATE TABLE loans (id int);\n{down}\nDROP TABLE loans;\n"
    assert named(inventory_of(text), "table")["loans"].start_line == 2


def test_dialects_count_once_and_what_a_tool_adds_is_implicit():
    tables = named(
        inventory_of("""
=== migrations/mysql/01_a.sql
CREATE TABLE `Old` (id int); RENAME TABLE `Old` TO `Book`;
=== migrations/postgres/01_a.sql
CREATE TABLE "Old" (id int);
CREATE TABLE "_BookToTag" ("A" int, "B" int); CREATE TABLE schema_migrations (version text);
=== migrations/postgres/02_b.sql
ALTER TABLE "Old" RENAME TO "Book";
=== queries/books.sql
-- name: GetBook :one
SELECT * FROM "Book" WHERE id = $1;
-- name: Forget :exec
DELETE FROM "Book" WHERE id = $1;
=== seed.sql
INSERT INTO "Book" VALUES (1);
=== tests/schema.sql
CREATE TABLE scratch (id int);
"""),
        "table",
    )
    assert {name: table.context for name, table in tables.items()} == {
        "Book": "application",
        "_BookToTag": "implicit",
        "schema_migrations": "implicit",
        "scratch": "test",
    }
    assert [use.line for use in (*tables["Book"].reads, *tables["Book"].writes)] == [2, 4]


def test_liquibase_follows_its_includes_in_their_order():
    inventory = inventory_of("""
=== resources/db/master.yaml
databaseChangeLog:
  - include: {file: "classpath:db/z.xml"}
  - include: {file: a.sql, relativeToChangelogFile: true}
  - include: {file: missing.xml}
  - changeSet:
      changes:
        - renameColumn: {tableName: loan, oldColumnName: who, newColumnName: member_id}
        - addColumn:
            tableName: member
            columns:
              - column: {name: email, type: varchar(90)}
      rollback:
        - dropTable: {tableName: member}
=== resources/db/z.xml
<databaseChangeLog xmlns="x"><changeSet id="1">
  <createTable tableName="member">
    <column name="id" type="int"><constraints primaryKey="true"/></column>
  </createTable>
  <createTable tableName="loan"><column name="who" type="int"/></createTable>
  <sql>CREATE TABLE old (id int)</sql>
  <addForeignKeyConstraint baseTableName="loan" baseColumnNames="who" referencedTableName="member"/>
  <rollback><dropTable tableName="loan"/></rollback>
</changeSet></databaseChangeLog>
=== resources/db/a.sql
DROP TABLE old;
""")
    member, loan = named(inventory, "table").values()
    assert [(c.name, c.is_primary, c.line) for c in member.columns] == [
        ("id", True, 3),
        ("email", False, 11),
    ]
    assert [(r.table, r.column) for r in loan.relations] == [("member", "member_id")]
    assert [(gap.kind, gap.line) for gap in inventory.gaps] == [("table", 4)]


def test_a_comment_does_not_choose_the_dialect():
    text = "=== a.sql\ncreate table a (\n--unlike AUTO_INCREMENT; see\nid serial, b text);\n"
    assert columns(text) == {"a": ["id", "b"]}
