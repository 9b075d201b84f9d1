import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from handlers.checkout.git.repository import GitError
from handlers.checkout.parallel import map_in_parallel

KILLED = """
import multiprocessing, os, signal, time
from handlers.checkout.parallel import map_in_parallel

def work(_):
    if parent := multiprocessing.parent_process():
        os.kill(parent.pid, signal.SIGKILL)
    time.sleep(600)

if __name__ == "__main__":
    os.cpu_count = lambda: 2
    map_in_parallel(work, range(200))
"""
EARLY = """
import multiprocessing, os, sys
from handlers.checkout.parallel import map_in_forks, start_early

os.cpu_count = lambda: 2
print(start_early(os.getpid)() != os.getpid() or sys.platform != "linux", flush=True)
print(start_early(lambda: os._exit(1) if multiprocessing.parent_process() else "here")(), flush=True)
print(map_in_forks(lambda n: -n, range(101), 10) == [-n for n in range(101)], map_in_forks(str, [], 10), flush=True)
start_early(lambda: 1 / 0)()
"""


def fail_at_the_front(items):
    if 0 in items:
        raise GitError("a file's content is missing")
    return list(items)


def die_in_a_worker(items):
    if multiprocessing.parent_process():
        os._exit(1)
    return list(items)


def test_results_keep_their_order_and_a_failure_its_message(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 3)

    assert map_in_parallel(list, range(500)) == list(range(500))
    with pytest.raises(GitError, match="content is missing"):
        map_in_parallel(fail_at_the_front, range(500))


def test_the_job_is_finished_when_a_worker_dies(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)

    assert map_in_parallel(die_in_a_worker, range(500)) == list(range(500))


def test_no_worker_outlives_a_killed_command(tmp_path):
    (tmp_path / "killed.py").write_text(KILLED)

    # This returns only when every process that holds the output has ended.
    done = subprocess.run([sys.executable, tmp_path / "killed.py"], capture_output=True, timeout=120)

    assert done.returncode == -signal.SIGKILL


def test_early_work_gives_its_result_or_its_failure(tmp_path):
    (tmp_path / "early.py").write_text(EARLY)

    done = subprocess.run([sys.executable, tmp_path / "early.py"], capture_output=True, text=True, timeout=120)

    assert done.stdout.split() == ["True", "here", "True", "[]"]
    assert done.stderr.count("ZeroDivisionError") == 1


INTERRUPTED = """
import os, signal, time
from handlers.checkout.parallel import start_early

def long_result():
    time.sleep(0.5)
    os.kill(os.getppid(), signal.SIGINT)
    time.sleep(0.5)
    return "x" * 10_000_000

os.cpu_count = lambda: 2
signal.signal(signal.SIGINT, signal.default_int_handler)
start_early(long_result)()
"""


def test_ctrl_c_ends_a_command_whose_early_work_has_a_long_result():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED], capture_output=True, text=True, timeout=120)

    assert "KeyboardInterrupt" in done.stderr
