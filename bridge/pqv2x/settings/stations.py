"""What stations say, how they secure it, what they compute on, and who attacks them."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from pqv2x.settings.section import MAX_DURATION_S, Section

_DELIVERY_TARGET = 0.9  # SAE J3161/1 allows a tenth of packets to be lost

CertificateDelivery = Literal["whole", "parts", "shares"]


class ProtocolSettings(Section):
    name: Literal["alert", "key-exchange", "awareness", "crl", "p2pcd"] | str = "alert"
    """What the stations do. A plugin can add a protocol."""
    rate: Annotated[float, Field(ge=0.01, le=100)] | Literal["etsi"] = 10
    """Awareness messages (CAMs) a second, or `etsi` for ETSI's 1 to 10 Hz generation rules."""
    payload: int = Field(150, ge=32, le=60_000)
    """A CAM's or BSM's size before security; also an alert's, under schemes with certificates."""
    pad_payload: bool = False
    """Under `etsi` and `wave`, pad real messages to `payload`. It is on if you give `payload`."""
    capture: str | None = None
    """A pcap or pcapng file whose CAMs' or BSMs' sizes and timing replace `payload` and `rate`."""
    path_history: float = Field(200, ge=0, le=500)
    """Metres of road that an `etsi` CAM's path history covers, in at most 23 points."""
    optional_fields: bool = False
    """An `etsi` CAM has the pedals, the steering angle and the lateral acceleration: 5 B."""
    cpm_rate: float = Field(0, ge=0, le=100)
    """Collective perception messages (CPMs) a second, beside the CAMs."""
    cpm_payload: int = Field(600, ge=32, le=60_000)
    """A CPM's size before security."""
    denm_rate: float = Field(10, gt=0, le=100)
    """Alerts (DENMs) a second from a crashed vehicle, during `awareness`."""
    denm_payload: int = Field(300, ge=32, le=60_000)
    """A DENM's size before security."""
    pad_denm_payload: bool = False
    """Under `etsi`, pad real DENMs to `denm_payload`. It is on if you give `denm_payload`."""
    braking_rate: float = Field(0, ge=0, le=100)
    """Events of hard braking a second among the vehicles within 300 m, for the warned share."""
    reply: Literal["immediate", "random", "slotted", "group"] = "random"
    """When vehicles answer an RSU's key. `group` is `slotted`, followed by a sealed group key."""
    attempts: int | None = Field(None, ge=1)
    """How often a key is offered. Without a value, until the run ends."""
    offer_start: float = Field(1, ge=0, le=MAX_DURATION_S)
    """When an RSU first offers its key."""
    offer_period: float = Field(1, ge=0.01, le=MAX_DURATION_S)
    """Time between offers of a key."""
    reply_window: float = Field(0.5, gt=0, le=60)
    """A `random` reply waits a uniform time up to this."""
    alert_gap: float = Field(0.1, ge=0, le=60)
    """Time from the unsigned alert to the signed one."""
    lane_hold: float = Field(10, gt=0, le=3600)
    """How long an alerted vehicle tries to change lane, and then keeps the new one."""


class SecuritySettings(Section):
    scheme: str = "raw"
    """How messages are authenticated: a name from docs/schemes.md, or a plugin's. In
    `key-exchange`, `none` leaves the handshake unsigned."""
    encoding: Literal["compact", "etsi", "wave"] = "compact"
    """The bytes on air: the papers' sizes, or IEEE 1609.2 as Europe or the US sends it."""
    signature: str = "ML-DSA-44"
    """The signature algorithm, for schemes that take one."""
    ca_signature: str | None = None
    """What a post-quantum CA signs with. Without a value, the scheme's own choice."""
    kem: str = "ML-KEM-512"
    """The key exchange."""
    pqc_share: float = Field(1, ge=0, le=1)
    """The share of vehicles that use the scheme. The rest are legacy, and know only `ecdsa`."""
    accept_legacy: bool = True
    """In a mixed fleet, PQC receivers accept `ecdsa`, so a quantum attacker can pose as legacy."""
    backend: Literal["real", "modelled"] = "real"
    """`modelled` keeps the sizes and the charged times, and skips the maths."""
    fragment_bytes: int = Field(2304, ge=64, le=65_535)
    """A longer message is split into frames of this size, before radio headers. Not on `inet`."""
    certificate_delivery: CertificateDelivery | None = None
    """In one message, over several, or erasure-coded. Without a value, the scheme's own choice."""
    certificate_parts: int | None = Field(None, ge=2, le=32)
    """The pieces that rebuild a certificate. Without a value, enough to fit a frame, and for
    `shares` at least 4."""
    share_interval: float | None = Field(None, ge=0, le=60)
    """The mean time between `shares`. Without a value, two certificate intervals bring enough."""
    certificate_interval: float | None = Field(None, ge=0, le=3600)
    """Time between full certificates, 0 for every message. Without a value, the scheme's own."""
    certificate_spacing: int | None = Field(None, ge=1, le=100)
    """From a CBR of 0.1, a certificate goes in one of this many messages at most: 3 in `stride`."""
    certificate_requests: bool = True
    """Ask for unknown certificates, and answer."""
    certificate_on_new_neighbour: bool = False
    """Send the certificate after hearing a new station."""
    max_age: float = Field(2, gt=0, le=60)
    """Receivers reject messages older than this."""
    max_lead: float | None = Field(None, ge=0, le=60)
    """They also reject messages dated further ahead than this. Without a value, `max_age`."""
    pseudonym_interval: float | None = Field(None, ge=1, le=MAX_DURATION_S)
    """Time between changes of certificate. Without a value, never, or as the scheme requires."""
    pseudonym_change: float | None = Field(None, gt=0, le=290)
    """The time in the run at which a five-minute window ends, and all change certificates."""
    clock_error: float = Field(0.005, ge=0, le=1)
    """Each station's clock is off by a uniform amount up to this, either way."""
    clock_bound: float = Field(0.010, ge=0, le=0.04)
    """`tesla`, `anchor` and `stride` assume that two clocks differ by no more than this."""
    floor: Literal["ecdsa", "tesla", "hybrid"] = "tesla"
    """The weakest scheme that `adaptive` may pick."""
    ladder: str | None = Field(None, max_length=500)
    """Other schemes for `adaptive`, from its floor up, such as `ecdsa+tesla+pqc`."""
    policy: str = "threshold"
    """The name of the policy by which `adaptive` picks."""


class DeviceSettings(Section):
    profile: str = "default"
    """What operations cost: a name from docs/models.md, or a file from `pqv2x bench` or liboqs."""
    speed: float = Field(1, ge=0.001, le=1000)
    """A factor on the profile's speed: at 2, every operation takes half the time."""
    cost: str | None = Field(None, max_length=200)
    """One of the profile's costs, such as `ECDSA-P256 verify`, for `device.cost_factor`."""
    cost_factor: float = Field(1, ge=0.001, le=1000)
    """A factor on the time that `device.cost` takes, to see how much it matters."""
    cores: int = Field(1, ge=1, le=64)
    """Cores in each station."""
    jitter: float = Field(100e-6, ge=0, le=0.1)
    """A reply or a relayed message takes a uniform time up to this to pass the station's stack."""
    queue: int = Field(64, ge=1, le=10_000)
    """Checks that a processor holds, waiting or running. It refuses more."""
    verify: Literal["all", "nearest"] = "all"
    """`nearest` keeps a busy processor's time for the nearest senders."""


class AttackSettings(Section):
    kind: (
        Literal[
            "none", "forge", "replay", "flood", "quantum", "mint", "timing", "poison", "insider",
            "impostor", "combined", "rewind", "harvest", "false-speed", "false-position",
            "backdate", "first-copy", "silence", "link", "false-crl",
        ]
        | str
    ) = "none"  # fmt: skip
    """What simulated attackers put on the air. A plugin can add one."""
    rate: float | None = Field(None, gt=0, le=5000)
    """Actions a second by each attacker. Without a value, the kind's own, from 10 to 750."""
    quantum: bool = False
    """Attackers hold every classical private key, as the kind `quantum` always does."""
    clock_shift: float = Field(0, ge=0, le=1)
    """Attackers set back, by this much, the clock of every other station that they hear."""
    share: float = Field(0, ge=0, lt=1)
    """The share of vehicles that attack as they drive, and send nothing else."""
    stations: int = Field(1, ge=0, le=100)
    """Attackers that stand still."""
    spacing: float = Field(200, gt=0, le=100_000)
    """The distance between standing attackers, placed east and west of the first in turn."""
    x: float | None = None
    """Where the first stands, in SUMO's coordinates. Without a value, amid the traffic."""
    y: float | None = None
    """Where the first stands, in SUMO's coordinates."""


class VerdictSettings(Section):
    measure: Literal["tracked", "delivery"] = "tracked"
    """What is judged: the time for which neighbours are tracked, or the sent messages verified."""
    range: float = Field(300, gt=0, le=1000)
    """Metres within which a message should arrive."""
    deadline: float = Field(0.1, gt=0, le=10)
    """Time within which it should be accepted."""
    confirm_deadline: float = Field(0.25, gt=0, le=10)
    """Time within which it should be proof against a quantum attacker."""
    target: float = Field(0.95, gt=0, le=1)
    """The share that the measure must reach. For `delivery` the default is 0.9."""
    warmup: float | None = Field(None, ge=0, le=MAX_DURATION_S)
    """Earlier messages do not count. Without a value, for `awareness`: the lesser of 2 s and a
    fifth of the run. It grows if the run is not steady and has no `duration` of yours."""

    @model_validator(mode="before")
    @classmethod
    def _apply_delivery_target(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("measure") == "delivery":
            return {"target": _DELIVERY_TARGET} | given
        return given
