"""The running totals of requests and tokens, by model and task."""

from typing import NamedTuple

from codeloupe.storage.database import Database


class UsageRow(NamedTuple):
    model: str
    task: str
    requests: int
    input_tokens: int
    output_tokens: int


def totals(database: Database) -> list[UsageRow]:
    query = "SELECT model, task, requests, input, output FROM token_totals ORDER BY model, task"
    return [UsageRow(*row) for row in database.rows(query)]


def add_request(
    database: Database, model: str, task: str, input_tokens: int, output_tokens: int
) -> None:
    with database.transaction() as connection:
        connection.execute(
            "INSERT INTO token_totals VALUES (?, ?, 1, ?, ?) ON CONFLICT DO UPDATE SET "
            "requests = requests + 1, input = input + excluded.input, "
            "output = output + excluded.output",
            (model, task, input_tokens, output_tokens),
        )
