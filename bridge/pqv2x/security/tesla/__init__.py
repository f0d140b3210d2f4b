"""Delayed key disclosure, after RFC 4082, as parts that a scheme puts together."""

from pqv2x.security.tesla.chain import ROOT_BYTES, KeyChain, Root, Timetable
from pqv2x.security.tesla.receiver import ONE_HASH, BufferedMessage, TeslaReceiver
from pqv2x.security.tesla.sender import (
    KEY_FRAMES,
    TESLA_FIELDS_BYTES,
    TeslaFields,
    TeslaSender,
    read_key_frame,
)
from pqv2x.security.tesla.tree import CheckpointTree

__all__ = [
    "KEY_FRAMES",
    "ONE_HASH",
    "ROOT_BYTES",
    "TESLA_FIELDS_BYTES",
    "BufferedMessage",
    "CheckpointTree",
    "KeyChain",
    "Root",
    "TeslaFields",
    "TeslaReceiver",
    "TeslaSender",
    "Timetable",
    "read_key_frame",
]
