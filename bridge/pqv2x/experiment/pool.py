"""Runs on this machine's cores. Each is in a worker process, so that a crash takes only one."""

import gc
import os
import sys
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing import connection

from pqv2x.engines import prefix
from pqv2x.experiment.perform import Failed, Finished, Outcome, Outcomes, Progress, Task, perform
from pqv2x.experiment.terminal import throttled, tolerate_any_encoding
from pqv2x.interruption import interruptible
from pqv2x.processes import Child, describe_exit, end_all

# Started afresh and not by multiprocessing, which would run the user's script again.
_COMMAND = (sys.executable, "-P", "-c", "from pqv2x.experiment.pool import work; work()")
_CLEAN_UP_S = 1
_QUIET_S = 0.5
_PROGRESS_INTERVAL_S = 0.2


class _Worker:
    def __init__(self) -> None:
        self.connection, theirs = connection.Pipe()
        with theirs:
            self.process = Child(
                [*_COMMAND, str(theirs.fileno())],
                _CLEAN_UP_S,
                pass_fds=[theirs.fileno()],
                env={"OPENBLAS_NUM_THREADS": "1", "PYTHONUNBUFFERED": "1", **os.environ},
            )
        self._send(prefix.CAPTURED)

    def start(self, task: Task) -> None:
        self.task, self.simulated_s = task, 0.0
        self._send(task)

    def _send(self, message: object) -> None:
        with suppress(ConnectionError):  # `receive` reports a worker that died
            self.connection.send(message)

    def receive(self) -> Outcome | None:
        """The run's outcome, or None if the message only reported progress."""
        try:
            message: float | Outcome = self.connection.recv()
        except (EOFError, ConnectionError):
            return Failed(f"Its process died: {describe_exit(self.stop())}.")
        if not isinstance(message, float):
            return message
        self.simulated_s = message
        return None

    def stop(self) -> int:
        self.connection.close()  # the worker exits when this closes
        self.process.ended_within(_CLEAN_UP_S)
        return self.process.end()


class Pool:
    """Workers are kept between a search's rounds, as each new one repeats the imports.

    concurrent.futures would fail every run when one worker crashes, and cannot stop a running one.
    """

    def __init__(self, count: int | None) -> None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        self._count = count or cores or 1
        self._idle: list[_Worker] = []

    def close(self) -> None:
        for worker in self._idle:
            worker.connection.close()
        for worker in self._idle:
            worker.stop()

    def run(self, tasks: Sequence[Task], progress: Progress) -> Outcomes:
        waiting, busy = deque(tasks), list[_Worker]()

        def start_more() -> None:
            while waiting and len(busy) < self._count:
                busy.append(self._idle.pop() if self._idle else _Worker())
                busy[-1].start(waiting.popleft())

        try:
            start_more()
            while busy:
                ready = connection.wait([worker.connection for worker in busy], _QUIET_S)
                # Report even without news, as `progress` stops a cancelled sweep by raising.
                for worker in [each for each in busy if each.connection in ready or not ready]:
                    task, outcome = worker.task, worker.receive() if ready else None
                    if outcome is None:
                        progress(task.job, worker.simulated_s)
                        continue
                    # A failure may leave a simulator in any state, so that worker is not reused.
                    if isinstance(outcome, Finished):
                        self._idle.append(worker)
                    else:
                        worker.stop()
                    busy.remove(worker)
                    start_more()
                    yield task, outcome
        finally:
            end_all([worker.process for worker in busy])


def work() -> None:
    """A worker process: performs the runs that its parent sends, one after another."""
    parent = connection.Connection(int(sys.argv[1]))
    os.set_inheritable(parent.fileno(), False)
    tolerate_any_encoding()  # for what plugins print
    gc.freeze()  # modules are never garbage, so the collector can skip them

    def report(simulated_s: float) -> None:
        with suppress(ConnectionError):
            parent.send(float(simulated_s))

    with interruptible(), suppress(EOFError, ConnectionError):
        prefix.CAPTURED.update(parent.recv())
        while True:
            parent.send(perform(parent.recv(), throttled(report, _PROGRESS_INTERVAL_S)))
            gc.collect()  # a finished run's objects refer to each other, so only this frees them
