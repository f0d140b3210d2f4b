"""Secures, sends and checks messages for the protocols, under each station's scheme."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec import Struct

from pqv2x._native import (
    Arrival,
    Checks,
    Launcher,
    Outbox,
    Outgoing,
    Processors,
    Signer,
    Stopwatch,
    Verdicts,
)
from pqv2x.protocols.host import Application, Handler, Host, Kind
from pqv2x.security import adaptive, registry
from pqv2x.security.deferred import DeferredScheme
from pqv2x.security.reception import Status
from pqv2x.security.scheme import Identity
from pqv2x.security.suite import Suite
from pqv2x.security.verifier import Verifier
from pqv2x.units import NS_PER_S, to_ns, to_seconds

_POLICY_PERIOD_NS = NS_PER_S


class Route(Struct, kw_only=True):
    """What an outbox sends through, and whom it asks on the way."""

    host: Host
    processors: Processors
    launcher: Launcher
    stopwatch: Stopwatch
    max_age_ns: int
    queue_frames: int
    cores: int
    adapt: Callable[[int, Signer], int]
    after_sending: Callable[[int, Signer], None] | None


class Messenger(Application):
    def __init__(self, host: Host, suite: Suite, pqc: Callable[[int], bool]) -> None:
        self._host = host
        self._is_pqc = pqc
        self.suite = suite
        self.verifier = Verifier(suite, host)
        route = Route(
            host=host,
            processors=host.processors,
            launcher=host.launcher,
            stopwatch=host.meter.stopwatch,
            max_age_ns=to_ns(suite.settings.max_age),
            queue_frames=host.settings.radio.queue_frames,
            cores=host.settings.device.cores,
            adapt=self._adapt,
            after_sending=self._plan_follow_up if suite.deferred else None,
        )
        self.outbox = Outbox(route)
        self.send, self.signer = self.outbox.send, self.outbox.signer
        self.check = self.verifier.checker.check
        # By station and certificate digest, for deferred schemes: when a follow-up frame is due.
        self._follow_up_ns: dict[int, dict[bytes, int]] = {}

    def handlers(self) -> Mapping[Kind, Handler]:
        return {Kind.KEY_FRAME: self._hear_follow_up}

    def joined(self, station: int) -> None:
        host, pqc = self._host, self._is_pqc(station)
        signer = Signer(self.suite.first_choice(pqc), host.rng(station, "keys"))
        adapts = pqc and self.suite.settings.scheme == adaptive.ADAPTIVE
        # It starts at the floor, as it has not yet measured the channel.
        choice_ns = host.now_ns + _POLICY_PERIOD_NS if adapts else None
        self.outbox.add(station, signer, host.clock_ns(station) - host.now_ns, choice_ns)
        self._follow_up_ns[station] = {}

    def left(self, station: int) -> None:
        self.outbox.remove(station)
        del self._follow_up_ns[station]

    def generate_keys(self, station: int) -> None:
        """Enrol now, and charge the station for making its keys."""
        if signer := self.signer(station):
            signer.renew(self._host.clock_ns(station))
        self._host.charge(station, [op for op in self._host.meter.take() if op.name == "keygen"])

    def _adapt(self, station: int, signer: Signer) -> int:
        """Choose the station's scheme. Returns when to choose again."""
        host, settings = self._host, self.suite.settings
        seen = adaptive.Observation(
            host.cbr(station),
            to_seconds(host.backlog_ns(station)),
            host.queued_frames(station, Kind.CAM),
            signer.scheme.name,
        )
        chosen = adaptive.choose(registry.policy(settings.policy), seen, settings.floor)
        host.record("observations", station, *seen, chosen)
        signer.scheme = self.suite.by_name[chosen]
        return host.now_ns + _POLICY_PERIOD_NS

    def _plan_follow_up(self, station: int, signer: Signer) -> None:
        if isinstance(scheme := signer.scheme, DeferredScheme):
            identity, due_ns = signer.identity, self._host.now_ns + scheme.follow_up_ns
            self._follow_up_ns[station][identity.certificate.digest] = due_ns
            self._host.at(due_ns, station, partial(self._follow_up, station, scheme, identity))

    def _follow_up(self, station: int, scheme: DeferredScheme, identity: Identity) -> None:
        host, due_ns = self._host, self._follow_up_ns[station]
        if due_ns.get(identity.certificate.digest) == host.now_ns:
            del due_ns[identity.certificate.digest]
            pieces = scheme.follow_up(identity, host.clock_ns(station))
            host.send(Outgoing(Kind.KEY_FRAME, station, pieces, host.now_ns, host.now_ns))

    def _hear_follow_up(self, arrival: Arrival) -> Verdicts:
        self.verifier.hear_follow_up(arrival.data, arrival.receivers)
        return unchecked(arrival, self._host.now_ns)


def unchecked(arrival: Arrival, now_ns: int) -> Verdicts:
    """The verdict on a message that carries no authentication."""
    return Verdicts(Checks(Status.ACCEPTED, arrival.receivers, now_ns))
