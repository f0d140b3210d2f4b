"""The sizes and timing of a capture's CAMs or BSMs, for simulated vehicles to repeat."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from pqv2x.capture.reading import Capture
from pqv2x.errors import InputError

MAX_MESSAGES = 10_000
_MAX_SENDERS = 1000
_MAX_MESSAGE_BYTES = 60_000  # as `protocol.payload`

Omission = Literal["copies", "unread", "other-types", "isolated", "over-limit", "broken"]
"""The first four count frames or messages. The last two give the frame at which reading ended."""


class Beat(Struct, array_like=True, frozen=True):
    after_us: Annotated[int, Meta(ge=5_000, le=2_000_000)]  # as rust/its measures intervals
    message_bytes: Annotated[int, Meta(ge=0, le=_MAX_MESSAGE_BYTES)]


class Pattern(Struct, frozen=True, omit_defaults=True):
    senders: Annotated[list[Annotated[list[Beat], Meta(min_length=1)]], Meta(min_length=1)]
    left_out: dict[Omission, Annotated[int, Meta(ge=1)]] = {}

    @classmethod
    def of(cls, source: str) -> "Pattern":
        """Read a capture's path, or the text that `json` returned."""
        if not is_inline(source):
            return cls._read(Path(source))
        try:
            return msgspec.json.decode(source, type=cls)
        except msgspec.DecodeError as error:
            raise InputError(f"protocol.capture: {error}.") from error

    @classmethod
    def _read(cls, path: Path) -> "Pattern":
        capture, heard = Capture(path), Counter[str]()
        beats: dict[str, list[Beat]] = {}
        kept = others = over_limit_after_frame = 0
        for message in capture:
            if not message.is_awareness:
                others += 1
                continue
            if message.interval_us:
                is_one_too_many = message.sender not in beats and len(beats) == _MAX_SENDERS
                if kept == MAX_MESSAGES or is_one_too_many:
                    over_limit_after_frame = message.frame - 1
                    break
                beat = Beat(message.interval_us, min(message.payload_bytes, _MAX_MESSAGE_BYTES))
                beats.setdefault(message.sender, []).append(beat)
                kept += 1
            heard[message.sender] += 1
        if not beats:
            raise InputError(
                f"protocol.capture: {path} has no sender with two CAMs or BSMs within 2 s. "
                "`pqv2x inspect` shows what it holds."
            )
        file = capture.file
        left_out: dict[Omission, int] = {
            "copies": file.copies,
            "unread": sum(file.unread.values()),
            "other-types": others,
            "isolated": sum(count for sender, count in heard.items() if sender not in beats),
            "over-limit": over_limit_after_frame,
            "broken": file.frames if file.fault else 0,
        }
        return cls(list(beats.values()), {why: count for why, count in left_out.items() if count})

    def json(self) -> str:
        return msgspec.json.encode(self).decode()

    def repeat(self, rng: Random) -> Iterator[tuple[int, int]]:
        """One sender's messages, round and round, from a random moment of the capture.

        Each is given as the nanoseconds since the previous message, and its size.
        """
        spans_us = [sum(beat.after_us for beat in beats) for beats in self.senders]
        (beats,) = rng.choices(self.senders, spans_us)
        (start,) = rng.choices(range(len(beats)), [beat.after_us for beat in beats])
        first = beats[start]
        yield rng.randrange(first.after_us * 1000), first.message_bytes
        while True:
            start = (start + 1) % len(beats)
            yield beats[start].after_us * 1000, beats[start].message_bytes


def is_inline(source: str) -> bool:
    return source.startswith("{")
