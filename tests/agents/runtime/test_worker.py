import asyncio
import os
import subprocess
import sys

import pytest

from coplay.agents.runtime.worker import Worker, WorkerError


@pytest.fixture
def worker():
    worker = Worker()
    yield worker
    worker.restart()


def test_work_runs_in_another_process_and_may_print_or_raise(worker):
    assert worker.submit(print, "not an answer").result(60) is None
    with pytest.raises(WorkerError, match="ValueError: invalid literal"):
        worker.submit(int, "soup").result(60)
    assert worker.submit(os.getpid).result(60) != os.getpid()


def test_coroutines_overlap(worker):
    slow = worker.submit(asyncio.sleep, 600)
    assert worker.submit(asyncio.sleep, 0, "quick").result(60) == "quick"
    assert not slow.done()


def test_a_death_fails_the_waiting_calls_and_the_next_call_starts_afresh(worker):
    first = worker.submit(os.getpid).result(60)
    with pytest.raises(WorkerError, match="died"):
        worker.submit(os._exit, 1).result(60)
    assert worker.submit(os.getpid).result(60) != first


def test_a_script_needs_no_main_guard_and_its_worker_dies_with_it(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        "import os, time\nfrom coplay.agents.runtime.worker import Worker\nworker = Worker()\n"
        "print(worker.submit(abs, -3).result(), flush=True)\nworker.submit(time.sleep, 600)\nos._exit(0)"
    )
    # The worker shares standard error, so this returns only once it has gone too.
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert done.stdout == "3\n"
