"""What stations say, and when. These names are what a plugin needs to add a protocol."""

from pqv2x.errors import InputError
from pqv2x.plugins import Registry
from pqv2x.protocols.base import (
    CAM,
    CPM,
    DENM,
    CongestionControl,
    Delivery,
    Host,
    Level,
    Load,
    Neighbours,
    Protocol,
    Role,
)
from pqv2x.seam import Command
from pqv2x.security.encodings.compact import HEADER_BYTES, SHORT_ALERT_BYTES, short_alert
from pqv2x.security.host import Verification
from pqv2x.security.message import Arrival, Journey, MessageType, Motion
from pqv2x.settings import RunSettings
from pqv2x.tables import SUMMARY_COLUMNS, Cell, Column

__all__ = [
    "CAM",
    "CPM",
    "DENM",
    "HEADER_BYTES",
    "SHORT_ALERT_BYTES",
    "Arrival",
    "Cell",
    "Column",
    "Command",
    "CongestionControl",
    "Delivery",
    "Host",
    "Journey",
    "Level",
    "Load",
    "MessageType",
    "Motion",
    "Neighbours",
    "Protocol",
    "Role",
    "Verification",
    "built_in_protocol",
    "register_congestion_control",
    "register_protocol",
    "short_alert",
]

_BUILT_IN = {
    "alert": "pqv2x.protocols.alert",
    "key-exchange": "pqv2x.protocols.key_exchange",
    "awareness": "pqv2x.protocols.awareness",
}
# Names that runs.csv and the report already use, so a plugin's column may not.
_OTHER_COLUMNS = ("run", "obstacles", "notes", "configuration", "scheme", "conditions", "density")
PROTOCOLS = Registry[type[Protocol]]("protocol", "protocol.name", _BUILT_IN)
CONGESTION_CONTROLS = Registry[type[CongestionControl]](
    "congestion control",
    "radio.congestion_control",
    dict.fromkeys(("reactive", "adaptive"), "pqv2x.protocols.congestion"),
)


def built_in_protocol(name: str, host: Host) -> Protocol:
    """One of ours, such as `awareness`, to run as a companion."""
    return PROTOCOLS.find(name).code(host)


def register_protocol(protocol: type[Protocol]) -> type[Protocol]:
    """A class decorator that makes `protocol.name` a value of the setting `protocol.name`."""
    if not protocol.name:
        raise InputError(f"The protocol {protocol.__name__} needs a `name`.")
    taken = {*_OTHER_COLUMNS, *RunSettings.model_fields, *(each.name for each in SUMMARY_COLUMNS)}
    for column in protocol.columns:
        if column.name in taken or not column.name.isidentifier():
            raise InputError(
                f"{column.name!r} cannot be a column of {protocol.name}: it needs a name of its "
                "own, of letters, digits and _."
            )
    PROTOCOLS.add(protocol.name, protocol, protocol.__module__)
    return protocol


def register_congestion_control(control: type[CongestionControl]) -> type[CongestionControl]:
    """A class decorator that makes `control.name` a value of `radio.congestion_control`."""
    if control.name == "off":
        raise InputError("radio.congestion_control=off means none. Give yours another name.")
    CONGESTION_CONTROLS.add(control.name, control, control.__module__)
    return control
