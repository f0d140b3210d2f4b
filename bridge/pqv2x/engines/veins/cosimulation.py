"""Start the service, SUMO and OMNeT++, watch them, and say which one failed."""

import contextlib
import os
import re
import socket
from collections.abc import Callable
from pathlib import Path

from pqv2x.engines import EngineOptions
from pqv2x.engines.veins.configuration import RESULT_FILE, Peers
from pqv2x.errors import RunError
from pqv2x.processes import Child, describe_exit
from pqv2x.service import private
from pqv2x.service.keys import KEYS_VARIABLE
from pqv2x.service.server import split_address
from pqv2x.traffic import Scenario
from pqv2x.traffic.session import reserved_port, start_sumo, sumo_complaint
from pqv2x.traffic.sumo_xml import parse_time

_POLL_S = 0.1
_SETTLE_S = 1  # time for the other processes to notice that one has died
_SUMO_OUTPUT_S = 60
_CONNECT_S = 10
_SIMULATED_TIME = re.compile(r"^\*\* Event #\d+\s+t=([\d.]+)\s", re.MULTILINE)
_SUMO_STEP = re.compile(r"Step #([\d:.]+)")
_OMNETPP_ERROR = re.compile(
    r"<!> (?:Error[^:]*: )+(.*?)(?: -- (?:in|during|at) .*)?$", re.MULTILINE
)


class Cosimulation(contextlib.ExitStack):
    """Leaving the block ends every process that was started."""

    def __init__(self, scenario: Scenario, options: EngineOptions) -> None:
        super().__init__()
        self._scenario = scenario
        self._options = options
        self._log = options.work_folder / "omnetpp.log"
        self._service: private.PrivateService | None = None

    def start_peers(self) -> Peers:
        self._sumo_port = self.enter_context(reserved_port())
        self._start_sumo()
        address = self._options.service_address
        if address is None and not self._options.plugins:  # a shared service would lack them
            address = os.environ.get(private.SERVICE_VARIABLE) or None
        if address is None:
            return Peers(self._sumo_port, self._start_service(), key_file="")
        host, port = split_address(address)
        _require_listener(host, port)
        key_file = os.environ.get(KEYS_VARIABLE, "")
        key_file = key_file and str(Path(key_file).absolute())
        return Peers(self._sumo_port, f"tcp://{host}:{port}", key_file)

    def run(self, command: list[str], grace_s: float, progress: Callable[[float], None]) -> Path:
        """Run OMNeT++ to its end, and return the result file."""
        results = self._options.work_folder / RESULT_FILE
        results.unlink(missing_ok=True)
        omnetpp = self.enter_context(Child.logging_to(self._log, command, grace_s=grace_s))
        while not omnetpp.ended_within(_POLL_S):
            if self._sumo.poll() == 0 and self._options.gui:
                self._start_sumo()  # Qtenv is rebuilding the network
            service_died = self._service is not None and self._service.process.poll() is not None
            if service_died or self._sumo.poll():
                omnetpp.ended_within(_SETTLE_S)
                break
            times = _SIMULATED_TIME.findall(_tail(self._log))
            simulated_s = float(times[-1]) - self._scenario.begin_s if times else 0
            progress(simulated_s if simulated_s > 0 else self._run_up_s())
        if not results.exists():
            raise RunError(self._cause_of_death(omnetpp))
        if not self._options.gui:
            self._sumo.ended_within(_SUMO_OUTPUT_S)
        return results

    def _run_up_s(self) -> float:
        """How far SUMO is from `traffic.begin`, by its log: negative, then 0."""
        times = _SUMO_STEP.findall(_tail(self._scenario.log))[:-1]  # the last may be half written
        now_s = parse_time(times[-1]) if times else None
        return min((now_s or self._scenario.start_s) - self._scenario.begin_s, 0)

    def _start_sumo(self) -> None:
        self._sumo = self.enter_context(start_sumo(self._scenario, self._sumo_port))

    def _start_service(self) -> str:
        self._service = service = private.take(self._options.plugins)
        self.callback(service.end)
        self.callback(self._keep_service_log, service)
        if address := service.wait_for_address():
            return address
        raise RunError(self._service_death(service))

    def _keep_service_log(self, service: private.PrivateService) -> None:
        if output := service.output():
            (self._options.work_folder / "service.log").write_bytes(output)

    def _service_death(self, service: private.PrivateService) -> str:
        status = service.process.wait()
        output = service.output().decode(errors="replace")
        return _death("The pqv2x service", status, output.splitlines()[-1:])

    def _cause_of_death(self, omnetpp: Child) -> str:
        """Find which process failed first. SUMO and OMNeT++ each fail when the other does."""
        errors = _OMNETPP_ERROR.findall(_tail(self._log))
        said = str(errors[0]).removeprefix("pqv2x::ServiceError: ") if errors else ""
        if self._service and self._service.process.ended_within(_POLL_S):
            return self._service_death(self._service)
        self._sumo.ended_within(_SETTLE_S)
        sumo_status, status = self._sumo.poll(), omnetpp.poll()
        if sumo_status and (sumo_status < 0 or status is None or "TraCI server" in said):
            complaint = sumo_complaint(self._scenario.log) if sumo_status > 0 else ""
            return f"SUMO died: {complaint or describe_exit(sumo_status) + '.'}"
        if said.startswith("The pqv2x service"):
            return said if said.endswith("?") else f"{said}."
        if said:
            return f"OMNeT++ failed: {said}"
        if not status:
            return "OMNeT++ was closed before the end of the run."
        return _death("OMNeT++", status, _tail(self._log).splitlines()[-2:])


def _tail(log: Path, size_bytes: int = 4000) -> str:
    with log.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - size_bytes, 0))
        return file.read().decode(errors="replace")


def _death(subject: str, status: int, last_lines: list[str]) -> str:
    """Describe how a process ended. Its last output is quoted unless a signal killed it."""
    last_words = last_lines if status > 0 else []
    return " ".join([f"{subject} died: {describe_exit(status)}.", *last_words])


def _require_listener(host: str, port: int) -> None:
    """Fail at once if nothing listens. ZeroMQ would keep retrying, in every run of a sweep."""
    try:
        socket.create_connection((host, port), _CONNECT_S).close()
    except OSError as error:
        raise RunError(
            f"The pqv2x service at tcp://{host}:{port} does not answer: {error.strerror or error}. "
            "Is `pqv2x serve` running there?"
        ) from error
