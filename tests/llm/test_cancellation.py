import threading

import pytest

from codeloupe import jobs
from codeloupe.jobs import CancelledError, cancelled_by
from codeloupe.llm.chat import Message
from codeloupe.llm.providers import connect
from tests.support.chat_server import Failure, Fault

HELLO = [Message("user", "Hello")]


@pytest.mark.parametrize("fault", [Fault.SILENCE, Fault.STALL])
def test_a_hanging_request_is_abandoned(provider, fault, server, settings_for):
    server.queue(fault)
    with pytest.raises(CancelledError, match="Enough"), cancelled_by(server.hanging, "Enough."):
        connect(settings_for(provider)).complete(HELLO, 50)
    assert server.abandoned.wait(30)
    assert len(server.requests) == 1


def test_a_wait_for_a_rate_limit_is_cut_short(server, settings_for, monkeypatch):
    stop, woke = threading.Event(), []

    def sleep(seconds):
        stop.set()
        woke.append(jobs.sleep(seconds))

    monkeypatch.setattr("codeloupe.llm.retries.sleep", sleep)
    server.queue(Failure(429, retry_after="60"))
    with pytest.raises(CancelledError), cancelled_by(stop), cancelled_by(threading.Event()):
        connect(settings_for("openai")).complete(HELLO, 50)
    assert (woke, len(server.requests)) == ([], 1)


def test_nothing_is_sent_after_a_stop_and_later_work_is_unaffected(server, settings_for):
    stop, model = threading.Event(), connect(settings_for("openai"))
    stop.set()
    server.default = "Hi."
    with pytest.raises(CancelledError), cancelled_by(stop):
        model.complete(HELLO, 50)
    assert model.complete(HELLO, 50).text == "Hi."
    assert len(server.requests) == 1
