"""A socket that gives every request one reply, whatever is wrong with it."""

import logging
import os
import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NoReturn

import psutil
import zmq

from pqv2x.errors import InputError
from pqv2x.service import wire
from pqv2x.service.keys import Keys
from pqv2x.service.wire import Fault, Reply, Request, RequestError

log = logging.getLogger("pqv2x.service")

_KEEPALIVE_S = 20
_CHECK_PERIOD_MS = 50
_SENDING_WITHIN_MS = 200
_LAST_DATA_RECEIVED = struct.Struct("52xI")  # tcpi_last_data_recv in linux/tcp.h: ms ago

_this_process = cache(psutil.Process)  # first called after a session has forked


class _OneClient:
    """Tells ZeroMQ's authenticator to admit only this public key."""

    def __init__(self, public_key: str) -> None:
        self._public_key = public_key.encode()

    def callback(self, domain: str, key: bytes) -> bool:
        return key == self._public_key


def reply_socket(keys: Keys | None) -> zmq.Socket[bytes]:
    context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
    replies = context.socket(zmq.REP)
    replies.linger = 0
    replies.maxmsgsize = wire.MAX_TRANSPORT_BYTES
    replies.rcvtimeo = _CHECK_PERIOD_MS
    # Limits what a peer can queue without awaiting replies. CURVE's handshake takes one place.
    replies.rcvhwm = 2
    # The kernel answers these probes, so a paused client stays, and a vanished host is noticed.
    replies.tcp_keepalive = 1
    replies.tcp_keepalive_idle = replies.tcp_keepalive_intvl = _KEEPALIVE_S
    if keys:
        from zmq.auth.thread import ThreadAuthenticator  # imports asyncio, which is slow

        authenticator = ThreadAuthenticator(context)
        authenticator.start()
        authenticator.configure_curve_callback("*", _OneClient(keys.peer))
        replies.curve_secretkey = keys.secret.encode()
        replies.curve_server = True
    return replies


def take_over(replies: zmq.Socket[bytes], listener: socket.socket) -> None:
    """Accept connections on a socket that is already listening."""
    host, port = listener.getsockname()
    listener.setblocking(False)
    replies.use_fd = listener.detach()
    replies.bind(f"tcp://{host}:{port}")


def answer_forever(replies: zmq.Socket[bytes], handle: Callable[[Request], Reply]) -> NoReturn:
    port = int(replies.get_string(zmq.LAST_ENDPOINT).rpartition(":")[2])
    while True:
        replies.send(_answer_to(_next_part(replies, port), replies, handle))


def _answer_to(
    part: zmq.Frame, replies: zmq.Socket[bytes], handle: Callable[[Request], Reply]
) -> bytes:
    if not part.more:
        return answer(part.buffer, handle)
    while replies.recv(copy=False).more:
        pass
    error = RequestError(Fault.MALFORMED, "A request is one ZeroMQ message part.")
    return wire.encode(error.reply())


def answer(packed: bytes | memoryview, handle: Callable[[Request], Reply]) -> bytes:
    try:
        return wire.encode(handle(wire.decode(packed)))
    except RequestError as error:
        reply = error.reply()
    except InputError as error:
        reply = RequestError(Fault.INVALID, str(error)).reply()
    except Exception as error:
        from pqv2x.plugins import place_in_plugin  # slow, and only sessions have loaded it

        log.exception("A request failed")
        cause = f"{type(error).__name__}: {error}{place_in_plugin(error)}"
        reply = RequestError(Fault.FAILED, cause).reply()
    return wire.encode(reply)


def _next_part(replies: zmq.Socket[bytes], port: int) -> zmq.Frame:
    """Wait for a request, and drop connections that send too much without finishing one.

    ZeroMQ limits each part of a message, but hands over none before the last has come. So the sum
    of the parts shows only in this process's memory, which nothing else fills while it waits.
    """
    idle_bytes = None
    while True:
        with suppress(zmq.Again):
            return replies.recv(copy=False)
        held_bytes = _this_process().memory_info().rss
        idle_bytes = min(idle_bytes or held_bytes, held_bytes)
        if held_bytes - idle_bytes > wire.MAX_TRANSPORT_BYTES:
            _drop_senders(port)


def _drop_senders(port: int) -> None:
    """Close every connection to this port that has just sent data."""
    for connection in _this_process().net_connections("tcp"):
        if connection.raddr and connection.laddr[1:] == (port,):
            with suppress(OSError), socket.socket(fileno=os.dup(connection.fd)) as peer:
                state = peer.getsockopt(socket.SOL_TCP, socket.TCP_INFO, _LAST_DATA_RECEIVED.size)
                if _LAST_DATA_RECEIVED.unpack(state)[0] <= _SENDING_WITHIN_MS:
                    peer.shutdown(socket.SHUT_RDWR)
