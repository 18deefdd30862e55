"""Python's tables, settings and jobs."""

from tests.inventory.support import inventory_of, named


def columns(table):
    return [column.name for column in table.columns]


def functions(uses):
    return {use.symbol.partition("::")[2] for use in uses}


def test_sqlalchemy_models_and_their_uses():
    tables = named(
        inventory_of("""
        === models.py
        import sqlalchemy as sa
        from flask_sqlalchemy import SQLAlchemy
        db = SQLAlchemy()
        likes = sa.Table("likes", db.metadata, sa.Column("post", sa.ForeignKey("blog_post.id")))
        class Keyed:
            id = db.Column(db.Integer, primary_key=True)
        class User(Keyed, db.Model):
            __tablename__ = "users"
            name: Mapped[str] = mapped_column("full_name", sa.String(64))
        class Admin(User):
            level: Mapped[int]
        class BlogPost(Keyed, db.Model):
            author_id = db.Column(db.ForeignKey(User.id))
        === views.py
        from models import BlogPost, User, db
        def show(id):
            return db.session.scalars(select(BlogPost.id).join(User))
        def rename(id):
            user = db.session.get(User, id)
            user.name = "x"
            db.session.commit()
        def publish():
            post = BlogPost()
            db.session.add(post)
        def purge():
            BlogPost.query.filter_by(old=True).delete()
        """),
        "table",
    )
    assert set(tables) == {"likes", "users", "blog_post"}
    assert columns(tables["users"]) == ["id", "full_name", "level"]
    assert [(r.table, r.column) for r in tables["blog_post"].relations] == [("users", "author_id")]
    assert functions(tables["users"].reads) == {"show", "rename"}
    assert functions(tables["users"].writes) == {"rename"}
    assert functions(tables["blog_post"].writes) == {"publish", "purge"}


def test_migrations_run_in_their_order_and_join_the_models():
    tables = named(
        inventory_of("""
        === models.py
        from sqlmodel import Field, SQLModel
        class ItemBase(SQLModel):
            title: str
        class Item(ItemBase, table=True):
            id: int = Field(primary_key=True)
        === versions/a_second.py
        from alembic import op
        revision = "b"
        down_revision = "a"
        def upgrade():
            op.execute("DROP TABLE old")
            with op.batch_alter_table("item") as batch:
                batch.drop_column("gone")
                batch.alter_column("name", new_column_name="title")
        def downgrade():
            op.drop_table("item")
        === versions/z_first.py
        from alembic import op
        revision = "a"
        down_revision = None
        def upgrade():
            op.create_table("item", sa.Column("name"), sa.Column("gone"), sa.Column("legacy"))
            op.create_table("old", sa.Column("id"))
        """),
        "table",
    )
    assert set(tables) == {"item"}
    assert (tables["item"].model, columns(tables["item"])) == (
        "models.py::Item",
        ["title", "id", "legacy"],
    )


def test_sql_in_strings_but_not_english():
    inventory = inventory_of('''
        === store.py
        TABLE = "notes"
        SCHEMA = """
        CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT);
        """
        def find(db):
            """Select * from cache."""
            print("Select a file from the list")
            return db.execute(f"SELECT body FROM {TABLE} " "WHERE id = ?")
        def wipe(db, table):
            db.execute("DELETE FROM " + table)
            db.execute("update notes set body = %s")
        ''')
    [notes] = named(inventory, "table").values()
    assert (notes.start_line, columns(notes)) == (3, ["id", "body"])
    assert (functions(notes.reads), functions(notes.writes)) == ({"find"}, {"wipe"})
    assert [gap.line for gap in inventory.gaps] == [10]


def test_variables_with_their_defaults_and_no_secret():
    inventory = inventory_of("""
        === config.py
        import os
        import environ
        from os import getenv
        from pydantic_settings import BaseSettings
        env = environ.Env(DEBUG=(bool, False))
        def flag(name, default="no"):
            return os.environ.get(f"APP_{name}", default)
        PORT = int(os.environ.get("PORT") or 8000)
        HOST, FAST, SLOW = os.environ["HOST"], flag("FAST"), flag("SLOW", "yes")
        DB = getenv("DB_URL", "postgres://app:hunter2@db/app")
        TOKEN, DEBUG = env.str("API_TOKEN", default="abc"), env("DEBUG")
        class Mail(BaseSettings):
            model_config = SettingsConfigDict(env_prefix="mail_")
            host: str = "localhost"
            user: str = Field("me", validation_alias="LOGIN")
        mail = Mail()
        === send.py
        from config import mail
        def send():
            return mail.host
        """)
    variables = named(inventory, "variable")
    assert {name: each.default for name, each in variables.items()} == {
        "PORT": "8000",
        "HOST": None,
        "APP_FAST": "no",
        "APP_SLOW": "yes",
        "DEBUG": "False",
        "DB_URL": None,
        "API_TOKEN": None,
        "MAIL_HOST": "localhost",
        "LOGIN": "me",
    }
    assert variables["DB_URL"].is_secret
    assert "send" in functions(variables["MAIL_HOST"].reads)
    assert inventory.is_whole


def test_a_computed_variable_is_a_gap():
    inventory = inventory_of("=== a.py\ndef f():\n  import os\n  os.getenv(input())")
    assert [gap.kind for gap in inventory.gaps] == ["variable"]


def test_jobs_and_commands():
    inventory = inventory_of("""
        === tasks.py
        import click, rq
        from celery import shared_task
        app.conf.beat_schedule = {"n": {"task": "tasks.tidy", "schedule": crontab(hour=3)}}
        @shared_task
        def tidy(): ...
        def export(): ...
        def start(queue):
            queue.enqueue("tasks.export")
        @click.group()
        def db(): ...
        @db.command()
        def load_data(): ...
        """)
    jobs = {name: job.schedule for name, job in named(inventory, "job").items()}
    assert jobs == {"tidy": "crontab(hour=3)", "export": ""}
    assert named(inventory, "command")["db load-data"].handler == "tasks.py::load_data"


def test_the_name_of_a_variable_is_not_its_value():
    inventory = inventory_of("""
        === settings.py
        import environ
        env = environ.Env()
        REGION = env.str("REGION")
        HOST = env.str("HOST", f"{REGION}.example.com")
    """)
    assert named(inventory, "variable")["HOST"].default is None
