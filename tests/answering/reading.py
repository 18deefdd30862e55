"""Reads a question as the pipeline does, with no sources."""

from codeloupe.answering.intents.request import Question
from codeloupe.answering.intents.routes import route_of
from codeloupe.answering.understanding.question import reading_of
from codeloupe.encoders.embedder import EMBEDDER


def request_of(text, sources=(), defined=()):
    EMBEDDER.download()
    reading = reading_of(text, EMBEDDER.load(), sources)
    return route_of(Question(text, reading, text, tuple(sources), is_defined=defined.__contains__))[
        0
    ]
