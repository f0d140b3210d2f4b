"""One client's process. It lasts as long as the client's connection and the service do."""

import hmac
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import zmq
from zmq.utils.monitor import recv_monitor_message

from pqv2x import crypto
from pqv2x.device import read_profile
from pqv2x.errors import InputError
from pqv2x.garbage import seldom_collected
from pqv2x.plugins import load_plugin
from pqv2x.service import replier, wire
from pqv2x.service.keys import Keys
from pqv2x.service.simulation import Simulation
from pqv2x.service.wire import Fault, Reply, Request, RequestError
from pqv2x.streams import stream
from pqv2x.units import to_ns

_CLAIM_WITHIN_S = 30
_WATCH_PERIOD_MS = 1000


class Session:
    def __init__(self, token: bytes) -> None:
        self._token = token
        self._simulation: Simulation | None = None
        self._operations: Operations | None = None
        self.claimed = False

    def handle(self, request: Request) -> Reply:
        if not isinstance(request, wire.InSession):
            raise RequestError(Fault.REFUSED, "This port belongs to one session.")
        if not hmac.compare_digest(request.token, self._token):
            raise RequestError(Fault.REFUSED, "That is not this session's token.")
        self.claimed = True
        match request:
            case wire.Advance():
                return self._started().advance(
                    request.now_ns, request.events, request.quiet_until_ns
                )
            case wire.Finish():
                return self._started().finish(request.now_ns)
            case wire.Start():
                self._simulation = Simulation(request.settings, request.profile)
                return self._simulation.describe()
            case wire.Configure():
                self._operations = Operations(request.seed, request.profile)
                return {}
            case _:
                self._operations = self._operations or Operations(seed=1, profile="default")
                return self._operations.perform(request)

    def _started(self) -> Simulation:
        if self._simulation is None:
            raise RequestError(Fault.REFUSED, "Send `start` first.")
        return self._simulation


def serve_session(
    listener: socket.socket, token: bytes, keys: Keys | None, plugins: Sequence[Path]
) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    session = Session(token)
    replies = replier.reply_socket(keys)
    monitor = replies.get_monitor_socket(zmq.EVENT_ACCEPTED | zmq.EVENT_DISCONNECTED)
    # A thread, so that it also ends a session that is deep in a slow algorithm.
    threading.Thread(target=_exit_when_abandoned, args=(monitor, session), daemon=True).start()
    replier.take_over(replies, listener)
    for plugin in plugins:
        load_plugin(plugin)
    with seldom_collected():
        replier.answer_forever(replies, session.handle)


def _exit_when_abandoned(monitor: zmq.Socket[bytes], session: Session) -> NoReturn:
    service = multiprocessing.parent_process()
    assert service is not None
    wait_until_abandoned(monitor, session, service.sentinel)
    os._exit(0)


def wait_until_abandoned(monitor: zmq.Socket[bytes], session: Session, sentinel: int) -> None:
    """Return once the client has gone or never came, or `sentinel` shows the service's end."""
    poller = zmq.Poller()
    poller.register(monitor, zmq.POLLIN)
    poller.register(sentinel, zmq.POLLIN)
    claim_by = time.monotonic() + _CLAIM_WITHIN_S
    connections = 0
    while True:
        # Decided before connections are counted, or a client that claims the session between
        # the two steps would look absent.
        expects_client = not session.claimed and time.monotonic() < claim_by
        while monitor.poll(0):
            accepted = recv_monitor_message(monitor)["event"] == zmq.EVENT_ACCEPTED
            connections += 1 if accepted else -1
        if not (connections or expects_client) or sentinel in dict(poller.poll(_WATCH_PERIOD_MS)):
            return


class Operations:
    """Answers plain crypto requests with real bytes, and the time that a device would take."""

    def __init__(self, seed: int, profile: str) -> None:
        self._profile = read_profile(profile)
        self._keys = stream(seed, "keys")
        self._times = stream(seed, "device")

    def perform(self, request: wire.Operation) -> wire.Reply:
        try:
            algorithm, operation, reply = self._compute(request)
        except ValueError as error:
            raise InputError(str(error)) from error
        cost = self._profile.cost(algorithm, operation)
        seconds = cost.mean_s
        if cost.mean_s and cost.sd_s:
            shape = (cost.mean_s / cost.sd_s) ** 2
            seconds = self._times.gammavariate(shape, cost.mean_s / shape)
        return reply | {"time_ns": to_ns(seconds), "estimated": cost.estimated}

    def _compute(self, request: wire.Operation) -> tuple[str, str, wire.Reply]:
        match request:
            case wire.Keygen():
                maker = _signature_or_kem(request.algorithm)
                keys = maker.keygen(self._keys)
                return maker.name, "keygen", {"public_key": keys.public, "secret_key": keys.secret}
            case wire.Sign():
                signer = crypto.signature(request.algorithm)
                keys = crypto.KeyPair(request.public_key, request.secret_key)
                signature = signer.sign(keys, request.message, self._keys)
                return signer.name, "sign", {"signature": signature}
            case wire.Verify():
                signer = crypto.signature(request.algorithm)
                valid = signer.verify(request.public_key, request.message, request.signature)
                return signer.name, "verify", {"valid": valid}
            case wire.Encapsulate():
                kem = crypto.kem(request.algorithm)
                ciphertext, secret = kem.encapsulate(request.public_key, self._keys)
                return kem.name, "encapsulate", {"ciphertext": ciphertext, "shared_secret": secret}
            case wire.Decapsulate():
                kem = crypto.kem(request.algorithm)
                keys = crypto.KeyPair(request.public_key, request.secret_key)
                secret = kem.decapsulate(keys, request.ciphertext)
                return kem.name, "decapsulate", {"shared_secret": secret}
            case wire.Prove():
                system = crypto.proof_system(request.algorithm)
                proof = system.prove(request.value, request.context, self._keys)
                return system.name, "prove", {"proof": proof}
            case wire.VerifyProof():
                system = crypto.proof_system(request.algorithm)
                valid = system.verify(request.proof, request.context)
                return system.name, "verify", {"valid": valid}


def _signature_or_kem(name: str) -> crypto.Signature | crypto.Kem:
    try:
        return crypto.signature(name)
    except InputError as no_signature:
        try:
            return crypto.kem(name)
        except InputError as no_kem:
            raise InputError(f"{no_signature} {no_kem}") from no_kem
