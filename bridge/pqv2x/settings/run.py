"""All the settings of one run, and what differs between the engines that can perform it."""

from typing import Any, Literal, NamedTuple, Self, TypeVar

from pydantic import Field, model_validator

from pqv2x.settings import fleet as fleets
from pqv2x.settings.fleet import MAX_CLASSES, VehicleClass
from pqv2x.settings.radio import RadioSettings
from pqv2x.settings.section import MAX_DURATION_S, Section, keys_given
from pqv2x.settings.sidelink import SidelinkSettings, with_preset
from pqv2x.settings.stations import (
    AttackSettings,
    DeviceSettings,
    ProtocolSettings,
    SecuritySettings,
    VerdictSettings,
)
from pqv2x.settings.traffic import Accident, Rsu, TrafficSettings
from pqv2x.units import to_ns

ATTACKER_NAME = "attacker"
_UDP_PAYLOAD_BYTES = 65_507  # the most that IPv4 carries

_Value = TypeVar("_Value")


def resolved(value: _Value | None) -> _Value:
    """The value of a setting that is None until `pqv2x.traffic.resolve` fills it in."""
    if value is None:
        raise ValueError("these settings have not been resolved against their scenario")
    return value


class FixedStation(NamedTuple):
    name: str
    x_m: float
    y_m: float


class Abilities(NamedTuple):
    """What the fleet and the traffic must know of an engine."""

    in_omnetpp: bool = False
    """It steps SUMO itself, reaches the fleet through the service, and can show a window."""
    datagram_bytes: int | None = None
    """Its own stack splits a message of up to this size, so `fragment_bytes` does not apply."""
    unsplit_bytes: int | None = None
    """The longest datagram that its stack sends as one frame."""
    stack_header_bytes: int = 0
    """What its stack adds to each frame."""


ABILITIES = {
    "embedded": Abilities(),
    "veins": Abilities(in_omnetpp=True),
    "inet": Abilities(
        in_omnetpp=True,
        datagram_bytes=_UDP_PAYLOAD_BYTES,
        unsplit_bytes=1442,
        stack_header_bytes=58,  # UDP, IP, LLC and MAC
    ),
}


class OutputSettings(Section):
    """What a run writes besides its usual tables. None of it changes a result."""

    pcap: bool = False
    """Write what went on air as `air.pcapng`, and the CAs' certificates as `pki/*.oer`."""
    trace: bool = False
    """Write the `receptions` table, with a row for each message at each receiver."""
    replay: bool | None = None
    """Record a few seconds for the report's replay. Without a value, in the first seed's runs."""


class RunSettings(Section):
    """Engines and the fleet take these once `pqv2x.traffic.resolve` has filled the gaps."""

    scenario: str = "rural"
    """`rural`, `urban`, `highway`, `erlangen`, or the path of a SUMO configuration."""
    duration: float | None = Field(None, gt=0, le=MAX_DURATION_S)
    """Simulated time. Without a value, the scenario's own."""
    seed: int = Field(1, ge=0, lt=2**31)
    """Fixes traffic, radio, timers, keys and device times."""
    engine: Literal["embedded", "veins", "inet"] = "embedded"
    """What carries the frames."""
    traffic: TrafficSettings = TrafficSettings()
    rsu: tuple[Rsu, ...] | None = Field(None, max_length=1000)
    """Roadside units. Without a value, the scenario's own."""
    accident: tuple[Accident, ...] | None = Field(None, max_length=1000)
    """Accidents. Without a value, the scenario's own, and none in `awareness`."""
    fleet: tuple[VehicleClass, ...] = Field((), max_length=MAX_CLASSES)
    """Classes of vehicle, each in a `[[fleet]]` table."""
    protocol: ProtocolSettings = ProtocolSettings()
    security: SecuritySettings = SecuritySettings()
    device: DeviceSettings = DeviceSettings()
    radio: RadioSettings = RadioSettings()
    sidelink: SidelinkSettings = SidelinkSettings()
    attack: AttackSettings = AttackSettings()
    verdict: VerdictSettings = VerdictSettings()
    output: OutputSettings = OutputSettings()
    plugin: dict[str, dict[str, bool | int | float | str | None]] = Field(default_factory=dict)
    """Plugins' own settings, by name and key."""

    @model_validator(mode="before")
    @classmethod
    def _apply_sidelink_preset(cls, given: Any) -> Any:
        return with_preset(given) if isinstance(given, dict) else given

    @model_validator(mode="before")
    @classmethod
    def _pad_to_given_sizes(cls, given: Any) -> Any:
        """A real message has the size of its own fields, unless the user gives another."""
        if not isinstance(given, dict):
            return given
        protocol, security = keys_given(given.get("protocol")), keys_given(given.get("security"))
        padded = {f"pad_{key}": True for key in ("payload", "denm_payload") if key in protocol}
        if padded and security.get("encoding", "compact") != "compact":
            return given | {"protocol": padded | protocol}
        return given

    @model_validator(mode="after")
    def _complete_fleet(self) -> Self:
        """`security.scheme`, `security.pqc_share` and `device.profile` then sum the fleet up."""
        if not self.fleet:
            return self
        classes = fleets.completed(self.fleet, self.security.scheme, self.device.profile)
        lead, share = fleets.leading(classes), fleets.pqc_share(classes)
        if self.security.pqc_share not in (1, share):
            raise ValueError("The fleet's classes have their own shares. Drop security.pqc_share")
        vars(self).update(  # the model is frozen, but nobody has seen it yet
            fleet=classes,
            security=self.security.model_copy(update={"scheme": lead.scheme, "pqc_share": share}),
            device=self.device.model_copy(update={"profile": lead.device}),
        )
        return self

    @model_validator(mode="after")
    def _check_sidelink(self) -> Self:
        self.sidelink.check_against(self.radio)
        return self

    @property
    def abilities(self) -> Abilities:
        return ABILITIES[self.engine]

    @property
    def classes(self) -> tuple[VehicleClass, ...]:
        return self.fleet or fleets.two_classes(self.security, self.device.profile)

    @property
    def duration_ns(self) -> int:
        return to_ns(resolved(self.duration))

    @property
    def update_interval_ns(self) -> int:
        return to_ns(resolved(self.traffic.update_interval))

    @property
    def fixed_stations(self) -> list[FixedStation]:
        """The stations that an engine places at time 0, in the order of their numbers."""
        fixed = [FixedStation(f"rsu{n}", rsu.x, rsu.y) for n, rsu in enumerate(self.rsu or ())]
        attack = self.attack
        if attack.kind != "none" and attack.x is not None and attack.y is not None:
            for n in range(attack.stations):
                east_m = attack.spacing * ((n + 1) // 2) * (1 if n % 2 else -1)
                fixed.append(FixedStation(f"{ATTACKER_NAME}{n or ''}", attack.x + east_m, attack.y))
        return fixed
