import threading

import pytest
from filelock import FileLock

from codeloupe.errors import CodeloupeError, NotFoundError, TemporaryError
from codeloupe.jobs import CancelledError, Job, JobRunner, holding, sleep, waiting_out_limits
from tests.support.processes import until


def finished(work):
    job = Job(work, 0).start()
    assert job.wait(30)
    return job


def refusal(seconds):
    error = TemporaryError("Too many requests.")
    error.wait = seconds
    return error


def raising(*errors):
    left = list(errors)

    def request(*_):
        if left:
            raise left.pop(0)
        return "done"

    return request


def test_a_job_ends_with_its_result_or_a_message_that_is_safe_to_show():
    assert finished(raising()).result == "done"
    assert isinstance(finished(raising(NotFoundError("Gone."))).error, NotFoundError)
    message = str(finished(raising(KeyError("private text"))).error)
    assert "KeyError" in message
    assert "private" not in message


def test_one_job_runs_for_a_key_and_closing_cancels_it():
    runner = JobRunner()
    first = runner.start("a", Job(lambda _: sleep(600), 0, "Halted."))
    assert runner.start("a", Job(raising(), 0)) is first
    runner.close(30)
    assert str(first.error) == "Halted."
    with pytest.raises(CancelledError, match="closed"):
        runner.start("b", Job(raising(), 0))


def test_waiting_for_a_lock_can_be_cancelled(tmp_path):
    waits = threading.Event()

    def work(_):
        with holding(FileLock(tmp_path / "lock"), waits.set):
            return "held"

    with FileLock(tmp_path / "lock"):
        job = Job(work, 0).start()
        assert waits.wait(30)
        job.cancel()
        assert job.wait(30)
    assert isinstance(job.error, CancelledError)


def test_a_rate_limit_is_waited_out_a_few_times_and_not_for_hours():
    assert waiting_out_limits(raising(refusal(0), refusal(0))) == "done"
    for errors in ([refusal(0)] * 6, [refusal(7200)]):
        with pytest.raises(TemporaryError):
            waiting_out_limits(raising(*errors))


def test_a_waiting_job_says_when_it_goes_on_and_can_be_cancelled():
    job = Job(lambda _: waiting_out_limits(raising(refusal(600))), 0).start()
    until(lambda: job.resumes_at)
    job.cancel()
    assert job.wait(30)
    assert (type(job.error), job.resumes_at) == (CancelledError, 0)


def test_a_panic_is_a_failure_and_not_an_empty_result():
    class PanicException(BaseException):
        pass

    assert "PanicException" in str(finished(raising(PanicException())).error)


def test_a_job_that_gets_no_thread_does_not_block_its_key(monkeypatch):
    runner = JobRunner()
    monkeypatch.setattr(threading.Thread, "start", raising(RuntimeError("can't start new thread")))
    with pytest.raises(CodeloupeError, match="No thread"):
        runner.start("a", Job(raising(), 0))
    monkeypatch.undo()
    second = Job(raising(), 0)
    assert runner.start("a", second) is second
