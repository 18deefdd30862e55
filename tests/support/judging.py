"""A scripted judge, for the chat server."""

import json
import re

_STATEMENT = re.compile(r"^Statement (\d+), citing [E\d, ]+: (.*)", re.MULTILINE)


def statements_in(turns):
    """The sentences that a request asks the judge about. Empty for any other request."""
    return [text for turn in turns for _, text in _STATEMENT.findall(turn.text)]


def judging(otherwise, rejects=(), doubts=()):
    """Confirm each statement that has none of these words. Other requests go to `otherwise`."""

    def supported(text):
        if any(words in text for words in doubts):
            return None
        return not any(words in text for words in rejects)

    def reply(turns):
        if not (asked := statements_in(turns)):
            return otherwise(turns) if callable(otherwise) else otherwise
        rulings = [
            {"number": number, "reason": "See line 2.", "supported": supported(text)}
            for number, text in enumerate(asked, 1)
        ]
        return json.dumps({"rulings": rulings})

    return reply
