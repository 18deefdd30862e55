from codeloupe.inventory.model import Table
from tests.inventory.support import inventory_of, named, users_of

Summary = tuple[str, set[tuple[str, str]], list[int], list[int]]


def tables(text: str) -> dict[str, Summary]:
    """The application's own tables: columns, relations, and the lines that read and write."""
    return {
        table.name: (
            " ".join(column.name + "*" * column.is_primary for column in table.columns),
            {(relation.table, relation.column) for relation in table.relations},
            [use.line for use in table.reads],
            [use.line for use in table.writes],
        )
        for table in inventory_of(text).of_type(Table)
        if table.context == "application"
    }


def test_prisma() -> None:
    assert tables("""
=== schema.prisma
model Shop {
  id    Int    @id // model Old {
  books Book[]
  tags  Tag[]
  @@map("shops")
}
model Book {
  shopId Int  @map("shop_id")
  shop   Shop @relation(
    fields: [shopId], references: [id])
}
model Tag {
  name  String @id
  shops Shop[]
}
=== shops.ts
prisma.shop.findMany({ include: { books: true } });
tx.book.delete({ where: { shopId } });
api.shop.update(7);
""") == {
        "shops": ("id*", {("Tag", "")}, [1], []),
        "Book": ("shop_id", {("shops", "shop_id")}, [1], [2]),
        "Tag": ("name*", {("shops", "")}, [], []),
    }


def test_typeorm() -> None:
    assert tables("""
=== entities.ts
import { Entity } from "typeorm";
class Base { @PrimaryGeneratedColumn() id: number; }
@Entity("shops")
export class Shop extends Base { @Column({ name: "full_name" }) name: string; }
@Entity()
export class UsedBook extends Base { @ManyToOne(() => Shop) shop: Shop; }
=== service.ts
import { Shop, UsedBook } from "./entities";
class Service {
  constructor(private shops: Repository<Shop>) {}
  list() { return this.shops.find(); }
  clear() { source.getRepository(UsedBook).createQueryBuilder().delete().execute(); }
  count() { return this.manager.count(UsedBook); }
}
""") == {
        "shops": ("id* full_name", set(), [4], []),
        "used_book": ("id* shopId", {("shops", "shopId")}, [6], [5]),
    }


def test_sequelize() -> None:
    assert tables("""
=== models.js
const { Model, DataTypes } = require("sequelize");
const Person = sequelize.define("Person", { name: DataTypes.STRING }, { timestamps: false });
class UsedBook extends Model {}
UsedBook.init({ isbn: { type: DataTypes.STRING, primaryKey: true } }, { underscored: true });
Person.hasMany(UsedBook, { foreignKey: "ownerId" });
=== service.js
const person = await db.Person.findByPk(1, { include: [db.UsedBook] });
person.destroy();
""") == {
        "People": ("id* name", set(), [1], [2]),
        "used_books": ("isbn* created_at updated_at owner_id", {("People", "owner_id")}, [1], []),
    }


def test_mongoose() -> None:
    assert tables("""
=== book.js
const mongoose = require("mongoose");
const Book = mongoose.model("Book", new mongoose.Schema({ sequel: { type: Id, ref: "Book" } }));
const book = await Book.findById(1);
book.save();
[].find(Boolean);
""") == {"books": ("_id* sequel", {("books", "sequel")}, [3], [4])}


def test_knex_replays_migrations_but_not_their_undoing() -> None:
    assert tables("""
=== migrations/1_shops.js
exports.up = (knex) => knex.schema.createTable("shops", (t) => { t.increments(); t.text("a"); });
exports.down = (knex) => knex.schema.dropTable("shops");
=== migrations/2_name.js
exports.up = (knex) => knex.schema.alterTable("shops", (t) => t.renameColumn("a", "name"));
=== shops.js
const knex = require("knex")({});
knex("shops").where({ id }).del();
knex.select().from("shops");
""") == {"shops": ("id* name", set(), [3], [2])}


def test_drizzle() -> None:
    assert tables("""
=== schema.ts
import { pgTableCreator } from "drizzle-orm/pg-core";
const table = pgTableCreator((name) => `app_${name}`);
const shops = table("shop", { id: serial().primaryKey(),
  up: int("up_id").references(() => shops.id) });
db.select().from(shops);
db.insert(shops);
""") == {"app_shop": ("id* up_id", {("app_shop", "up_id")}, [5], [6])}


def test_a_helper_for_any_entity_uses_the_one_that_it_is_given():
    inventory = inventory_of("""
        === shop.ts
        import { BaseEntity, Entity } from "typeorm"
        @Entity() class Shop extends BaseEntity {}
        const load = (Model, id) => Model.findOne(id)
        const drop = (Model, id) => { const row = load(Model, id); row.remove() }
        function show() { load(Shop, 1) }
        function close() { drop(Shop, 1) }
    """)
    assert users_of(named(inventory, "table")["shop"]) == ({"show", "close"}, {"close"})
