"""The service that a run starts for itself. This module imports little, so it can start early."""

import atexit
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pqv2x.processes import Child

SERVICE_VARIABLE = "PQV2X_SERVICE"  # the default for --service
_PROGRAM = "from pqv2x.service.private import serve; serve()"
_SESSIONS = 4  # Qtenv opens a new one at each rebuild, just before the last one has ended


def serve() -> None:
    """The private service's process. Its arguments are plugin files, and it prints its address."""
    from pqv2x.service.server import Server, listen

    listener = listen("tcp://127.0.0.1:0", wider_allowed=False)
    server = Server(listener, None, [Path(name) for name in sys.argv[1:]], _SESSIONS)
    print(server.address, flush=True)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # nobody reads what a plugin prints
    server.serve_forever()


class PrivateService:
    def __init__(self, plugins: Sequence[Path] = ()) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (the run has no folder yet)
        self.process = Child(
            [sys.executable, "-P", "-c", _PROGRAM, *map(str, plugins)],
            stdout=subprocess.PIPE,
            stderr=self._log,
        )

    def wait_for_address(self) -> str:
        """Returns an empty text if the service died first."""
        assert self.process.stdout is not None
        return self.process.stdout.readline().decode().strip()

    def output(self) -> bytes:
        descriptor = self._log.fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0)

    def end(self) -> None:
        with self._log, self.process:
            self.process.end()


_spares: list[PrivateService] = []


def start_spare() -> None:
    """Start a service early, so that it loads its modules while this process loads its own."""
    if not os.environ.get(SERVICE_VARIABLE):
        with suppress(OSError):  # the run will try again, and say why it cannot
            _spares.append(PrivateService())


@atexit.register
def end_spares() -> None:
    while _spares:
        _spares.pop().end()


def take(plugins: Sequence[Path]) -> PrivateService:
    """A spare service if one fits, and else a new one. The caller must end it."""
    return _spares.pop() if _spares and not plugins else PrivateService(plugins)
