"""The schemes on the air in one run, and the encoding that carries them."""

from itertools import pairwise

from msgspec.structs import replace

from pqv2x import crypto, its
from pqv2x.crypto import Key, Meter
from pqv2x.errors import InputError
from pqv2x.geodesy import Geodesy
from pqv2x.security import registry
from pqv2x.security.adaptive import ADAPTIVE, allowed_schemes
from pqv2x.security.claim import Claim, Guarantee
from pqv2x.security.clock import CLOCK_START_NS
from pqv2x.security.encodings import Encoding, World
from pqv2x.security.encodings.compact import Compact
from pqv2x.security.encodings.dot2 import CamContent, Dot2, Padding
from pqv2x.security.scheme import Identity, Label, Scheme, StatefulScheme
from pqv2x.settings import RunSettings
from pqv2x.settings.stations import SecuritySettings
from pqv2x.settings.traffic import TrafficSettings
from pqv2x.streams import stream

LEGACY_SCHEME = "ecdsa"
_ONE_ALERT = ("alert", "key-exchange")  # the protocols whose alert has `protocol.payload` bytes


def scheme_types(settings: SecuritySettings) -> list[type[Scheme]]:
    """The schemes that receivers accept. The first is the weakest that a PQC station sends."""
    names = _adaptive_names(settings) if settings.scheme == ADAPTIVE else [settings.scheme]
    types = [registry.scheme_type(name) for name in names]
    if settings.pqc_share < 1 and types[0].uses_certificates and LEGACY_SCHEME not in names:
        types.append(registry.scheme_type(LEGACY_SCHEME))
    for each in types:
        if each.needs_pq_signature and not crypto.signature(settings.signature).quantum_safe:
            raise InputError(
                f"security.scheme={settings.scheme} needs a post-quantum security.signature, "
                f"such as Falcon-512, not {settings.signature}."
            )
    return types


def _adaptive_names(settings: SecuritySettings) -> list[str]:
    """Those that `adaptive` may pick, from its floor up."""
    registry.policy(settings.policy)
    names, floor = allowed_schemes(settings)
    if len(names) < 2 or len(set(names)) < len(names) or ADAPTIVE in names:
        raise InputError(
            f"security.ladder needs two or more different schemes other than {ADAPTIVE}, joined "
            f"by +, as in ecdsa+tesla+pqc, not {'+'.join(names)!r}. A list, or commas on the "
            "command line, would be a sweep."
        )
    schemes = [registry.scheme_type(name) for name in names]
    for scheme in schemes:
        if scheme.checks_nothing or not scheme.uses_certificates:
            raise InputError(
                f"security.ladder cannot hold {scheme.name}: a receiver learns a message's scheme "
                "from its certificate, and that has none."
            )
    # A run takes its claim from the first, which would otherwise promise too much.
    for lower, higher in pairwise(schemes):
        if lower.security_claim().strength > higher.security_claim().strength:
            raise InputError(
                f"security.ladder must go from the weakest scheme up, and {higher.name} protects "
                f"less than {lower.name}."
            )
    return list(names[names.index(floor) :])


def accepts_legacy_senders(settings: SecuritySettings) -> bool:
    types = scheme_types(settings)
    return types[0].name != LEGACY_SCHEME and types[-1].name == LEGACY_SCHEME


def run_claim(settings: SecuritySettings) -> Claim:
    """What holds at a PQC receiver. A quantum attacker can pose as any legacy sender."""
    claim = scheme_types(settings)[0].security_claim()
    return replace(claim, quantum=Guarantee.NOTHING) if accepts_legacy_senders(settings) else claim


def run_label(settings: SecuritySettings, options: object = None) -> Label:
    """The label of the weakest message that a PQC receiver accepts."""
    scheme = scheme_types(settings)[0]
    label = scheme.label if options is None else scheme.label_under(options)
    if accepts_legacy_senders(settings):
        return Label(
            f"{label.short}; legacy senders accepted, so a quantum attacker forges",
            f"{label.detail} A quantum attacker can always pose as a legacy sender.",
        )
    return label


class _OneCar:
    """The world of an encoding that only measures sizes."""

    def fix(self, station: int, /) -> tuple[int, float, float, float, float]:
        return CLOCK_START_NS, 0, 0, 30, 90

    def is_roadside(self, station: int, /) -> bool:
        return False


def run_encoding(settings: RunSettings, world: World) -> Encoding:
    protocol = settings.protocol
    pads = Padding(
        cams=protocol.pad_payload or bool(protocol.capture),
        denms=protocol.pad_payload if protocol.name in _ONE_ALERT else protocol.pad_denm_payload,
    )
    cams = CamContent(protocol.path_history, protocol.optional_fields)
    return _encoding(settings.security, world, settings.traffic, pads, cams)


def measuring_encoding(security: SecuritySettings) -> Encoding:
    """Outside any run. Its CAMs and BSMs are as long as the payload that it is given."""
    pads = Padding(cams=True, denms=False)
    return _encoding(security, _OneCar(), TrafficSettings(), pads, CamContent())


def _encoding(
    security: SecuritySettings,
    world: World,
    traffic: TrafficSettings,
    pads: Padding,
    cams: CamContent,
) -> Encoding:
    if security.encoding == "compact":
        return Compact(world, security.fragment_bytes)
    frame_bytes = min(security.fragment_bytes, its.FRAME_BYTES)
    return Dot2(security.encoding, world, geodesy_of(traffic), frame_bytes, pads, cams)


def geodesy_of(traffic: TrafficSettings) -> Geodesy:
    return Geodesy(traffic.projection, (traffic.offset_x or 0, traffic.offset_y or 0))


class SchemeSet:
    def __init__(
        self,
        settings: SecuritySettings,
        seed: int,
        meter: Meter,
        authority: str = "authority",
        encoding: Encoding | None = None,
    ) -> None:
        self.settings = settings
        self.meter = meter
        self.encoding = encoding or measuring_encoding(settings)
        self.all: list[Scheme] = []
        for code, kind in enumerate(scheme_types(settings)):
            rng = stream(seed, "keys", f"\0{authority}\0{kind.name}")
            scheme, _ = meter.measure(kind, settings, meter, code, rng)  # the CA works offline
            meter.measure(self.encoding.admit, scheme, rng)
            self.all.append(scheme)
        self.by_code: dict[int | None, Scheme] = {scheme.code: scheme for scheme in self.all}
        self.by_name = {scheme.name: scheme for scheme in self.all}
        self.stateful = {s.code: s for s in self.all if isinstance(s, StatefulScheme)}
        self.claims = [scheme.security_claim() for scheme in self.all]
        self.uses_certificates = self.all[0].uses_certificates
        self.mixed = settings.pqc_share < 1 and self.uses_certificates
        self.adapts = settings.scheme == ADAPTIVE
        # Each scheme, a step that it has been seen to take, and whether that took metered work.
        self.steps: set[tuple[Scheme, str, bool]] = set()

    def first_choice(self, pqc: bool) -> Scheme:
        return self.all[0] if pqc or not self.mixed else self.by_name[LEGACY_SCHEME]

    def free_steps(self) -> list[tuple[str, str]]:
        """Each scheme and step, `signing` or `verifying`, for which no time was ever charged."""
        return sorted(
            (scheme.name, step)
            for scheme, step, _ in self.steps
            if (scheme, step, True) not in self.steps and not scheme.checks_nothing
            # A scheme that confirms late is charged then, through `charge_checks`.
            if step == "signing" or self.claims[scheme.code].quantum is not Guarantee.CONFIRMED
        )

    def label(self, identity: Identity | None) -> Label:
        """The run's label, with anything that a station's keys alone say against its claim."""
        scheme, quantum = self.all[0], self.claims[0].quantum
        label = run_label(self.settings, scheme.options)
        if identity is None or quantum is Guarantee.NOTHING:
            return label
        if _all_classical(scheme.authority):
            whose = "authority's"
        # A scheme may keep secrets such as a hash chain in `state`. Only an attack can judge those.
        elif quantum is Guarantee.ACCEPTED and identity.state is None:
            whose = "stations'" if _all_classical(identity.keys) else ""
        else:
            whose = ""
        doubt = f"; but its {whose} keys are classical, so a quantum attacker forges"
        return label._replace(short=label.short + doubt) if whose else label


def _all_classical(keys: dict[str, Key]) -> bool:
    return bool(keys) and not any(key.quantum_safe for key in keys.values())
