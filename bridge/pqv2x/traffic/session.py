"""One running SUMO: inside this process through libsumo, or beside it through TraCI."""

import collections
import contextlib
import functools
import os
import re
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from msgspec import Struct

from pqv2x.errors import RunError
from pqv2x.processes import Child, describe_exit, environment_variable
from pqv2x.traffic.installation import SUMO_VERSION, sumo_home
from pqv2x.traffic.outputs import with_real_folders
from pqv2x.traffic.scenario import Scenario

LONGEST_SLICE_STEPS = 100

_SLICE_S = 0.1  # of wall time
_CONNECT_POLL_S = 0.01
_EXIT_WAIT_S = 10
_COMPLAINT_LINES = 12
# How an output's path reads once it has been redirected to the run's folder.
_REDIRECTION = re.compile(r"(?:\.\./){8,}[^']*/")
_LOGGED_STEP = re.compile(r"^Step #[\d:.]+")
_OUR_VERSION = f"(pqv2x runs its own SUMO {SUMO_VERSION}, whichever else is installed.)"

_LIBSUMO_IN_USE = threading.Lock()  # libsumo holds one simulation per process


class Session(Struct, frozen=True):
    sumo: Any
    """libsumo's bindings or a TraCI connection, which have the same calls."""
    in_process: bool
    refusal: type[Exception]
    """What a command that SUMO turns down raises."""
    guarded: Callable[[], AbstractContextManager[Any]]
    """Within this, SUMO's messages go to the log, and its failures become RunError."""


@contextlib.contextmanager
def open_session(scenario: Scenario, use_libsumo: bool = True) -> Iterator[Session]:
    """SUMO in this process if libsumo is installed and free, and otherwise in a child."""
    libsumo = _libsumo() if use_libsumo else None
    if libsumo and _LIBSUMO_IN_USE.acquire(blocking=False):
        try:
            yield from _in_process(libsumo, scenario)
        finally:
            _LIBSUMO_IN_USE.release()
    else:
        yield from _over_traci(scenario)


@contextlib.contextmanager
def reserved_port() -> Iterator[int]:
    """A loopback port that no other run is given, and that `start_sumo` can use repeatedly."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def start_sumo(scenario: Scenario, port: int) -> Child:
    """Launch SUMO to wait for one TraCI client, on loopback only."""
    launcher = [sys.executable, "-I", "-S", str(Path(__file__).with_name("loopback.py"))]
    command = [*launcher, *scenario.sumo_command, "--remote-port", str(port)]
    return Child.logging_to(scenario.log, command, env=os.environ | {"SUMO_HOME": str(sumo_home())})


def in_slices(
    session: Session, scenario: Scenario, until_s: float, most_steps: int = LONGEST_SLICE_STEPS
) -> Iterator[float]:
    """Step SUMO from its start to `until_s`, and yield its time about ten times a second.

    Python cannot handle Ctrl-C or show progress within one call. The slices change no result.
    """
    done, steps = 0, 1
    total = round((until_s - scenario.start_s) / scenario.step_s)
    while done < total:
        done, started = min(done + steps, total), time.monotonic()
        now_s = round(float(scenario.start_s + done * scenario.step_s), 3)
        with session.guarded() as sumo:
            sumo.simulation.step(now_s)
        is_quick = time.monotonic() - started < _SLICE_S
        steps = min(2 * steps, most_steps) if is_quick else max(steps // 2, 1)
        yield now_s


def sumo_complaint(log: Path) -> str:
    """SUMO's errors from its log, without its warnings. Empty if it logged none."""
    lines: collections.deque[str] = collections.deque(maxlen=_COMPLAINT_LINES)
    in_error = False
    with contextlib.suppress(OSError), log.open(encoding="utf-8", errors="replace") as file:
        for line in file:
            line = _LOGGED_STEP.sub("", line)
            is_error = line.startswith("Error") or "error while loading shared libraries" in line
            in_error = is_error or (in_error and line.startswith(" "))
            if in_error and line.strip():
                lines.append(line.strip())
    return _explained(" ".join(lines))


def _explained(complaint: str) -> str:
    """Restore the user's paths, and name our SUMO: the files may be made for another version."""
    complaint = with_real_folders(_REDIRECTION.sub("", complaint.replace(_OUR_VERSION, "")))
    return f"{complaint.strip()} {_OUR_VERSION}" if complaint.strip() else ""


@functools.cache
def _libsumo() -> Any:
    """None without the pinned version, which has no wheel for Python 3.13 and later."""
    try:
        with environment_variable("SUMO_HOME", str(sumo_home())):  # or the import sets it for good
            import libsumo
    except ImportError:
        return None
    return libsumo if libsumo.getVersion()[1] == f"SUMO {SUMO_VERSION}" else None


def _in_process(libsumo: Any, scenario: Scenario) -> Iterator[Session]:
    with contextlib.ExitStack() as stack:
        log = stack.enter_context(scenario.log.open("wb"))
        stack.enter_context(environment_variable("SUMO_HOME", str(sumo_home())))
        terminal = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
        for copy in terminal.values():
            stack.callback(os.close, copy)

        @contextlib.contextmanager
        def guarded() -> Iterator[Any]:
            # libsumo writes straight to the descriptors, and has no option to stop that.
            try:
                for descriptor in terminal:
                    os.dup2(log.fileno(), descriptor)
                yield libsumo
            except (libsumo.TraCIException, libsumo.FatalTraCIError) as error:
                reasons = [sumo_complaint(scenario.log), " ".join(str(error).split())]
                said = " ".join(reason for reason in reasons if reason != "Process Error")
                raise RunError(f"SUMO stopped: {_explained(said)}") from None
            finally:
                for descriptor, copy in terminal.items():
                    os.dup2(copy, descriptor)

        try:
            with guarded():
                libsumo.simulation.load([*scenario.sumo_command[1:], "--remote-port", "0"])
            yield Session(libsumo, True, libsumo.TraCIException, guarded)
        finally:
            with guarded():
                libsumo.simulation.close()


def _over_traci(scenario: Scenario) -> Iterator[Session]:
    # Not from traci.exceptions, where importing libsumo replaces TraCIException with its own.
    from traci.connection import Connection, FatalTraCIError, TraCIException

    @contextlib.contextmanager
    def guarded() -> Iterator[Any]:
        try:
            yield connection
        except TraCIException as error:
            raise RunError(f"SUMO stopped: {error}") from None
        except (FatalTraCIError, OSError):
            raise _death(process, scenario) from None

    with reserved_port() as port, start_sumo(scenario, port) as process:
        connection: Any = None
        while connection is None:
            if process.ended_within(_CONNECT_POLL_S):
                raise _death(process, scenario)
            with contextlib.suppress(ConnectionError):
                connection = Connection("127.0.0.1", port, process, None, False)
        try:
            with guarded():
                connection.getVersion()  # answered once the scenario has loaded
            yield Session(connection, False, TraCIException, guarded)
            with guarded():
                connection.close()  # lets SUMO finish its output files
        finally:
            process.end()
            with contextlib.suppress(FatalTraCIError, OSError):
                connection.close()


def _death(process: Child, scenario: Scenario) -> RunError:
    if not process.ended_within(_EXIT_WAIT_S):
        return RunError("SUMO closed its connection.")
    ending = f"{describe_exit(process.returncode)}."
    return RunError(f"SUMO stopped: {sumo_complaint(scenario.log) or ending}")
