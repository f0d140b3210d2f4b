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
from pqv2x.security.pki.registrar import Registrar
from pqv2x.security.scheme import Identity, Label, Scheme, StatefulScheme
from pqv2x.settings import RunSettings
from pqv2x.settings.fleet import LEGACY_SCHEME, Classes, VehicleClass
from pqv2x.settings.stations import SecuritySettings
from pqv2x.settings.traffic import TrafficSettings
from pqv2x.streams import stream

_ONE_ALERT = ("alert", "key-exchange")  # the protocols whose alert has `protocol.payload` bytes


def scheme_types(settings: SecuritySettings, fleet: Classes = ()) -> list[type[Scheme]]:
    """The schemes on the air. The first is `security.scheme`, or under `adaptive` its floor."""
    names = _adaptive_names(settings) if settings.scheme == ADAPTIVE else [settings.scheme]
    others = dict.fromkeys(str(each.scheme) for each in fleet if each.scheme != settings.scheme)
    replacing = {each.scheme for each in fleet if not each.legacy}
    if ADAPTIVE in replacing and len(replacing) > 1:
        raise InputError(f"Beside {ADAPTIVE}, a fleet's other classes must be legacy ones.")
    names += [name for name in others if name != LEGACY_SCHEME]
    types = [registry.scheme_type(name) for name in names]
    if others and (bare := [each.name for each in types if not each.uses_certificates]):
        raise InputError(
            f"A fleet cannot mix {bare[0]} with other schemes: a receiver learns a message's "
            "scheme from its certificate, and that has none."
        )
    has_ecdsa = settings.pqc_share < 1 or LEGACY_SCHEME in others
    if has_ecdsa and types[0].uses_certificates and LEGACY_SCHEME not in names:
        types.append(registry.scheme_type(LEGACY_SCHEME))
    for each in types:
        if each.needs_pq_signature and not crypto.signature(settings.signature).quantum_safe:
            raise InputError(
                f"security.scheme={each.name if each.name in others else settings.scheme} needs a "
                f"post-quantum security.signature, such as Falcon-512, not {settings.signature}."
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


def has_legacy_senders(settings: SecuritySettings, fleet: Classes = ()) -> bool:
    """Whether ECDSA is on the air beside a scheme that is to replace it."""
    types = scheme_types(settings, fleet)
    return types[0].name != LEGACY_SCHEME and types[-1].name == LEGACY_SCHEME


def accepts_legacy_senders(settings: SecuritySettings, fleet: Classes = ()) -> bool:
    return settings.accept_legacy and has_legacy_senders(settings, fleet)


def weakest_scheme(settings: SecuritySettings, fleet: Classes = ()) -> type[Scheme]:
    """Of those that replace ECDSA. An attacker can pose as a vehicle of any class."""
    types = scheme_types(settings, fleet)
    replacing = types[:-1] if has_legacy_senders(settings, fleet) else types
    return min(replacing, key=lambda each: each.security_claim().strength)


def run_claim(settings: SecuritySettings, fleet: Classes = ()) -> Claim:
    """What holds at a PQC receiver. A quantum attacker can pose as any legacy sender."""
    claim = weakest_scheme(settings, fleet).security_claim()
    if settings.scheme == ADAPTIVE:  # a station goes back and forth between its certificates
        claim = replace(claim, unlinkable=False)
    if accepts_legacy_senders(settings, fleet):
        return replace(claim, quantum=Guarantee.NOTHING)
    return claim


def run_label(settings: SecuritySettings, options: object = None, fleet: Classes = ()) -> Label:
    """The label of the weakest message that a PQC receiver accepts."""
    scheme = weakest_scheme(settings, fleet)
    label = scheme.label if options is None else scheme.label_under(options)
    if accepts_legacy_senders(settings, fleet):
        return Label(
            f"{label.short}; legacy senders accepted, so a quantum attacker forges",
            f"{label.detail} A quantum attacker can always pose as a legacy sender.",
        )
    if has_legacy_senders(settings, fleet):
        return Label(
            f"{label.short}; legacy senders refused, but a quantum attacker fools legacy receivers",
            f"{label.detail} PQC receivers ignore legacy senders, true or false.",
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
        fleet: Classes = (),
    ) -> None:
        self.settings, self.fleet = settings, fleet
        self.meter = meter
        self.encoding = encoding or measuring_encoding(settings)
        self.all: list[Scheme] = []
        for code, kind in enumerate(scheme_types(settings, fleet)):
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
        is_refused = not settings.accept_legacy and has_legacy_senders(settings, fleet)
        self.refused = self.all[-1] if is_refused else None  # by PQC receivers
        self.registrar: Registrar | None = None  # only in a run that revokes
        self.adapts = settings.scheme == ADAPTIVE
        # Each scheme, a step that it has been seen to take, and whether that took metered work.
        self.steps: set[tuple[Scheme, str, bool]] = set()

    def first_choice(self, vehicle_class: VehicleClass) -> Scheme:
        """Under `adaptive` a station starts at the floor."""
        return self.by_name.get(str(vehicle_class.scheme), self.all[0])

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
        weakest = self.by_name[weakest_scheme(self.settings, self.fleet).name]
        label = run_label(self.settings, weakest.options, self.fleet)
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
