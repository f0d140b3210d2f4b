"""Delayed key disclosure, after RFC 4082, as parts that a scheme puts together."""

from pqv2x.security.tesla.alerts import AlertSettings, SignedAlerts
from pqv2x.security.tesla.chain import (
    ROOT_BYTES,
    AnchoredChain,
    CheckpointTree,
    KeyChain,
    Root,
    Timetable,
)
from pqv2x.security.tesla.receiver import (
    ONE_HASH,
    AnchoredReceiver,
    BufferedMessage,
    TeslaReceiver,
)
from pqv2x.security.tesla.sender import (
    KEY_FRAMES,
    TESLA_FIELDS_BYTES,
    TeslaFields,
    TeslaSender,
    read_key_frame,
)

__all__ = [
    "KEY_FRAMES",
    "ONE_HASH",
    "ROOT_BYTES",
    "TESLA_FIELDS_BYTES",
    "AlertSettings",
    "AnchoredChain",
    "AnchoredReceiver",
    "BufferedMessage",
    "CheckpointTree",
    "KeyChain",
    "Root",
    "SignedAlerts",
    "TeslaFields",
    "TeslaReceiver",
    "TeslaSender",
    "Timetable",
    "read_key_frame",
]
