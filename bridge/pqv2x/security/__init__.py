"""The bytes on air: schemes, certificates, and the checks that receivers make.

These names are what a plugin needs to add a scheme or an `adaptive` policy.
"""

from pqv2x._native import NEVER, KeyWait, LatestParts, StationMap, when_both
from pqv2x.crypto import Key
from pqv2x.device.cpus import Flags
from pqv2x.its import HASHED_ID8_BYTES
from pqv2x.plugins import load_plugin
from pqv2x.seam import Integers, Stations
from pqv2x.security.adaptive import LADDER, Observation
from pqv2x.security.claim import MotionBound
from pqv2x.security.clock import Clocks
from pqv2x.security.host import SchemeHost
from pqv2x.security.message import (
    CertificatePart,
    Message,
    MessageType,
    Motion,
    Pieces,
    Purpose,
    Scope,
)
from pqv2x.security.pki.certificate import Certificate, SecurityProfile
from pqv2x.security.pki.parts import PartStore, cut_shares, share_bytes
from pqv2x.security.registry import register_policy, register_scheme, scheme_label, scheme_names
from pqv2x.security.scheme import Confirm, Draft, Identity, Label, Reception, Scheme, StatefulScheme
from pqv2x.settings.stations import CertificateDelivery, SecuritySettings

__all__ = [
    "HASHED_ID8_BYTES",
    "LADDER",
    "NEVER",
    "Certificate",
    "CertificateDelivery",
    "CertificatePart",
    "Clocks",
    "Confirm",
    "Draft",
    "Flags",
    "Identity",
    "Integers",
    "Key",
    "KeyWait",
    "Label",
    "LatestParts",
    "Message",
    "MessageType",
    "Motion",
    "MotionBound",
    "Observation",
    "PartStore",
    "Pieces",
    "Purpose",
    "Reception",
    "Scheme",
    "SchemeHost",
    "Scope",
    "SecurityProfile",
    "SecuritySettings",
    "StatefulScheme",
    "StationMap",
    "Stations",
    "cut_shares",
    "load_plugin",
    "register_policy",
    "register_scheme",
    "scheme_label",
    "scheme_names",
    "share_bytes",
    "when_both",
]
