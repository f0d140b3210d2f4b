"""A blocking Python client, for health checks and scripts."""

from typing import Any, Self

import msgspec
import zmq

from pqv2x.errors import RunError
from pqv2x.service import wire
from pqv2x.service.keys import Keys
from pqv2x.service.server import split_address


class Client:
    """Talks to the service's main port until `open()`, and to its own session from then on."""

    def __init__(self, address: str, keys: Keys | None = None, timeout_s: float = 30) -> None:
        self._host, port = split_address(address)
        self._keys = keys
        self._timeout_s = timeout_s
        self._envelope: dict[str, Any] = {"version": wire.VERSION}
        self._connect(port)

    def open(self) -> Self:
        session = self.call("open")
        self._requests.close()
        self._connect(session["port"])
        self._envelope["token"] = session["token"]
        return self

    def call(self, op: str, **fields: Any) -> wire.Reply:
        """Raises RequestError if the service refuses, and RunError if it does not answer."""
        reply = self.exchange(wire.encode(self._envelope | {"op": op} | fields))
        if "error" in reply:
            raise wire.RequestError(wire.Fault(reply["error"]), reply["message"])
        return reply

    def exchange(self, *parts: bytes) -> wire.Reply:
        self._requests.send_multipart(parts)
        if not self._requests.poll(round(self._timeout_s * 1000)):
            raise RunError(
                f"The pqv2x service at {self.address} did not answer in {self._timeout_s:g} s."
            )
        return msgspec.msgpack.decode(self._requests.recv(), type=wire.Reply)

    def _connect(self, port: int) -> None:
        self.address = f"tcp://{self._host}:{port}"
        self._requests: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.REQ)
        self._requests.set(zmq.LINGER, 0)
        if self._keys:
            self._requests.set_string(zmq.CURVE_PUBLICKEY, self._keys.public)
            self._requests.set_string(zmq.CURVE_SECRETKEY, self._keys.secret)
            self._requests.set_string(zmq.CURVE_SERVERKEY, self._keys.peer)
        self._requests.connect(self.address)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._requests.close()
