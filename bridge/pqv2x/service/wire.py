"""The requests of the wire protocol, and their encoding. docs/wire-protocol.md describes them."""

from enum import StrEnum
from functools import cache
from typing import Annotated, Any, get_args

import msgspec
import numpy as np
from msgspec import Meta, Struct

from pqv2x.seam import Event

VERSION = 1
MAX_REQUEST_BYTES = 16 << 20
# ZeroMQ drops a connection unanswered at this size, before it allocates the message.
MAX_TRANSPORT_BYTES = 256 << 20
MAX_MESSAGE_CHARACTERS = 2000

Reply = dict[str, Any]
Time = Annotated[int, Meta(ge=0, lt=2**62)]
Name = Annotated[str, Meta(max_length=100)]


class Fault(StrEnum):
    MALFORMED = "malformed"
    OVERSIZED = "oversized"
    VERSION = "version"
    REFUSED = "refused"
    INVALID = "invalid"
    FAILED = "failed"


class RequestError(Exception):
    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault

    def reply(self) -> Reply:
        return {"error": self.fault, "message": str(self)[:MAX_MESSAGE_CHARACTERS]}


class _Versioned(Struct):
    version: int


class _Request(_Versioned, tag_field="op", forbid_unknown_fields=True):
    pass


class Hello(_Request, tag="hello"):
    pass


class Open(_Request, tag="open"):
    pass


class InSession(_Request):
    token: bytes


class Start(InSession, tag="start"):
    settings: str
    profile: str | None = None


class Advance(InSession, tag="advance"):
    now_ns: Time
    events: list[Event]
    quiet_until_ns: Time = 0


class Finish(InSession, tag="finish"):
    now_ns: Time


class Configure(InSession, tag="configure"):
    seed: Annotated[int, Meta(ge=0)]
    profile: str = "default"


class CryptoRequest(InSession):
    algorithm: Name


class Keygen(CryptoRequest, tag="keygen"):
    pass


class Sign(CryptoRequest, tag="sign"):
    public_key: bytes
    secret_key: bytes
    message: bytes


class Verify(CryptoRequest, tag="verify"):
    public_key: bytes
    message: bytes
    signature: bytes


class Encapsulate(CryptoRequest, tag="encapsulate"):
    public_key: bytes


class Decapsulate(CryptoRequest, tag="decapsulate"):
    public_key: bytes
    secret_key: bytes
    ciphertext: bytes


class Prove(CryptoRequest, tag="prove"):
    value: Annotated[int, Meta(ge=0, lt=2**32)]
    context: bytes


class VerifyProof(CryptoRequest, tag="verify_proof"):
    proof: bytes
    context: bytes


Operation = Keygen | Sign | Verify | Encapsulate | Decapsulate | Prove | VerifyProof
Request = Hello | Open | Start | Advance | Finish | Configure | Operation


@cache
def _element(array_type: Any) -> np.dtype[Any]:
    """An NDArray type's element. Numpy's versions give it as a scalar type, or as its dtype."""
    last = get_args(array_type)[-1]
    scalar: type[np.generic] = get_args(last)[0] if get_args(last) else last
    return np.dtype(scalar).newbyteorder("<")


def _decode_array(expected: Any, packed: Any) -> Any:
    if not isinstance(packed, bytes):
        raise TypeError("Expected an array packed into `bytes`")
    return np.frombuffer(packed, _element(expected))


def _encode_numpy(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return value.astype(value.dtype.newbyteorder("<")).tobytes()
    raise NotImplementedError(f"Cannot send a {type(value).__name__}")


_requests = msgspec.msgpack.Decoder(Request, dec_hook=_decode_array)
_versions = msgspec.msgpack.Decoder(_Versioned)
encode = msgspec.msgpack.Encoder(enc_hook=_encode_numpy).encode

_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError, MemoryError)


def decode(packed: bytes | memoryview) -> Request:
    """Raises RequestError, and nothing else, whatever the bytes."""
    if len(packed) > MAX_REQUEST_BYTES:
        raise RequestError(
            Fault.OVERSIZED, f"The request has {len(packed)} B; the limit is {MAX_REQUEST_BYTES}."
        )
    try:
        request: Request = _requests.decode(packed)
    except _UNREADABLE as error:
        # Another version may have other fields, and its sender should hear about the version.
        _check_version(_stated_version(packed))
        raise RequestError(Fault.MALFORMED, f"Unreadable request: {error}") from error
    _check_version(request.version)
    return request


def _stated_version(packed: bytes | memoryview) -> int:
    try:
        return _versions.decode(packed).version
    except _UNREADABLE:
        return VERSION


def _check_version(version: int) -> None:
    if version != VERSION:
        raise RequestError(
            Fault.VERSION, f"This service speaks protocol version {VERSION}, not {version}."
        )
