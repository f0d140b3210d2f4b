"""The service's main port. It gives each client a process and a port of its own.

Clients talk to their process directly. That halves the cost of a round trip, and nothing that one
session does, slow or fatal, passes through a process that another depends on.
"""

import ipaddress
import multiprocessing
import secrets
import signal
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from multiprocessing import forkserver
from multiprocessing.context import ForkServerContext
from pathlib import Path
from typing import NoReturn
from urllib.parse import urlsplit

from pqv2x.errors import InputError
from pqv2x.service import replier, wire
from pqv2x.service.keys import Keys
from pqv2x.service.wire import Fault, Hello, Open, Reply, Request, RequestError

_TOKEN_BYTES = 16


def split_address(address: str) -> tuple[str, int]:
    """The host and port of `tcp://HOST:PORT`, or of `HOST:PORT`."""
    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        if parts.scheme == "tcp" and parts.hostname and parts.port is not None:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise InputError(f"The service address {address!r} is not of the form tcp://HOST:PORT.")


def listen(address: str, *, wider_allowed: bool) -> socket.socket:
    host, port = split_address(address)
    try:
        host = socket.gethostbyname("0.0.0.0" if host == "*" else host)
        if not wider_allowed and not ipaddress.ip_address(host).is_loopback:
            raise InputError(
                f"{address} can be reached from other machines. Add --keys FOLDER to admit only "
                "clients that hold a CURVE key, or --no-keys if you trust the whole network."
            )
        return socket.create_server((host, port))
    except OSError as error:
        raise InputError(f"Cannot listen on {address}: {error.strerror}.") from error


@dataclass
class Server:
    listener: socket.socket
    keys: Keys | None
    plugins: Sequence[Path]
    max_sessions: int

    def __post_init__(self) -> None:
        self._host, port = self.listener.getsockname()
        self.address = f"tcp://{self._host}:{port}"
        self._processes = _start_fork_server()

    def serve_forever(self) -> NoReturn:
        replies = replier.reply_socket(self.keys)
        replier.take_over(replies, self.listener)
        replier.answer_forever(replies, self._handle)

    def _handle(self, request: Request) -> Reply:
        sessions = len(multiprocessing.active_children())
        if isinstance(request, Hello):
            return {"version": wire.VERSION, "pqv2x": version("pqv2x"), "sessions": sessions}
        if not isinstance(request, Open):
            raise RequestError(Fault.REFUSED, "Send `open` first, then use the port it returns.")
        if sessions >= self.max_sessions:
            raise RequestError(
                Fault.REFUSED, f"The service is full: --max-sessions is {self.max_sessions}."
            )
        token = secrets.token_bytes(_TOKEN_BYTES)
        with socket.create_server((self._host, 0)) as listener:
            arguments = (listener, token, self.keys, self.plugins)
            self._processes.Process(target=_run_session, args=arguments, daemon=True).start()
            return {"port": listener.getsockname()[1], "token": token}


def _start_fork_server() -> ForkServerContext:
    """Sessions fork from a process that has done the slow imports, and has no threads."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pqv2x.service.preload"])
    # The fork server inherits this, so Ctrl-C during its imports prints no traceback.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        forkserver.ensure_running()
    finally:
        signal.signal(signal.SIGINT, handler)
    return context


def _run_session(
    listener: socket.socket, token: bytes, keys: Keys | None, plugins: Sequence[Path]
) -> None:
    from pqv2x.service.session import serve_session  # slow imports, which only sessions need

    serve_session(listener, token, keys, plugins)
