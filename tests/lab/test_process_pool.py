"""A process that dies or hangs takes only its own job with it."""

import itertools
import time
from contextlib import closing

import psutil

from mobkit.lab.workers.process_pool import JobError, ProcessPool, run_here


def evaluate(text, _locate):
    return eval(text, {name: __import__(name) for name in ("os", "sys", "time")})


evaluate.__module__ = "__main__"  # So it travels by value, since a worker cannot import a test.


def test_the_others_finish_beside_one_that_hangs_and_closing_ends_it():
    before = set(psutil.Process().children())
    jobs = ["time.sleep(600)", "os._exit(3)", "6 * 7", "sys.exit(4)"]
    with closing(run_here(evaluate, jobs, 2)) as answers:
        died, answer, exited = (answer for _, answer in itertools.islice(answers, 3))
        workers = [child for child in set(psutil.Process().children()) - before if "spawn_main" in str(child.cmdline())]
    assert (died, answer) == (JobError("the process that ran it died (exit code 3)"), 42)
    assert exited.text.endswith("SystemExit: 4\n")
    assert [worker.is_running() for worker in workers] == [False, False]


def test_a_process_is_used_again_and_one_that_dies_between_jobs_costs_none():
    with closing(ProcessPool()) as pool:
        first = pool.run(evaluate, "os.getpid()")
        assert pool.run(evaluate, "os.getpid()") == first
        psutil.Process(first).kill()
        while psutil.pid_exists(first):
            time.sleep(0.05)
        time.sleep(0.5)
        assert pool.run(evaluate, "6 * 7") == 42
