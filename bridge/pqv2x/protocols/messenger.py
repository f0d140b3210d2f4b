"""Secures, sends and checks messages for the protocols, under each station's scheme."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from pqv2x._native import Checks
from pqv2x.protocols.host import Application, Arrival, Handler, Host, Kind, Outgoing, Trace
from pqv2x.security import adaptive, registry, wire
from pqv2x.security.deferred import DeferredScheme
from pqv2x.security.reception import Status
from pqv2x.security.scheme import Identity
from pqv2x.security.signer import Signer
from pqv2x.security.suite import Suite
from pqv2x.security.verifier import Verdicts, Verifier
from pqv2x.security.wire import Pieces
from pqv2x.units import NS_PER_S, to_ns, to_seconds

_POLICY_PERIOD_NS = NS_PER_S


@dataclass(slots=True)
class _Sender:
    signer: Signer
    adapts: bool
    next_choice_ns: int
    # By kind: when the last message would be signed on a processor with nothing else to do.
    signed_by_ns: dict[Kind, int] = field(default_factory=dict)
    # By certificate digest, for deferred schemes: when a follow-up frame is due.
    follow_up_ns: dict[bytes, int] = field(default_factory=dict)


class Messenger(Application):
    def __init__(self, host: Host, suite: Suite, pqc: Callable[[int], bool]) -> None:
        self._host = host
        self._is_pqc = pqc
        self.suite = suite
        self.verifier = Verifier(suite, host)
        self._max_age_ns = to_ns(suite.settings.max_age)
        self._queue_frames = host.settings.radio.queue_frames
        self._cores = host.settings.device.cores
        self._senders: dict[int, _Sender] = {}

    def handlers(self) -> Mapping[Kind, Handler]:
        return {Kind.KEY_FRAME: self._hear_follow_up}

    def joined(self, station: int) -> None:
        pqc = self._is_pqc(station)
        signer = Signer(self.suite.first_choice(pqc), self._host.rng(station, "keys"))
        adapts = pqc and self.suite.settings.scheme == adaptive.ADAPTIVE
        # It starts at the floor, as it has not yet measured the channel.
        self._senders[station] = _Sender(signer, adapts, self._host.now_ns + _POLICY_PERIOD_NS)

    def left(self, station: int) -> None:
        del self._senders[station]

    def signer(self, station: int) -> Signer | None:
        sender = self._senders.get(station)
        return sender.signer if sender else None

    def generate_keys(self, station: int) -> None:
        """Enrol now, and charge the station for making its keys."""
        self._senders[station].signer.renew(self._host.clock_ns(station))
        self._host.charge(station, [op for op in self._host.meter.take() if op.name == "keygen"])

    def send(
        self,
        station: int,
        kind: Kind,
        body: Pieces,
        *,
        recipient: int | None = None,
        trace: Trace | None = None,
        with_certificate: bool = False,
    ) -> int:
        """Secure and send `body`. Returns the message's size, or 0 if it could not be made."""
        sender, clock_ns = self._senders[station], self._host.clock_ns(station)
        if not self._prepare(station, sender, kind, clock_ns):
            return 0
        if self.suite.unsecured:  # every study's baseline, and it has nothing to sign or charge
            pieces, now_ns = wire.unsigned(body, clock_ns), self._host.now_ns
            return self._host.send(
                Outgoing(kind, station, pieces, now_ns, now_ns, 0, recipient, trace)
            )
        pieces = sender.signer.protect(body, clock_ns, with_certificate)
        return self._dispatch(station, sender, kind, pieces, recipient, trace)

    def send_short_alert(self, station: int) -> None:
        sender, clock_ns = self._senders[station], self._host.clock_ns(station)
        if self._prepare(station, sender, Kind.ALERT, clock_ns):
            pieces = sender.signer.protect_short(wire.short_alert(station, clock_ns), clock_ns)
            self._dispatch(station, sender, Kind.ALERT, pieces)

    def check(self, arrival: Arrival) -> Verdicts:
        sender = arrival.message.sender
        return self.verifier.check(arrival.data, sender, arrival.receivers, arrival.on_confirmed)

    def _prepare(self, station: int, sender: _Sender, kind: Kind, clock_ns: int) -> bool:
        """Ready the station to sign, unless the message would only lengthen a queue."""
        host = self._host
        if sender.signed_by_ns.get(kind, 0) > host.now_ns:
            host.skip(station, kind, "failed_sender")
        elif host.backlog_ns(station) > self._max_age_ns:
            host.skip(station, kind, "failed_receiver")
        elif host.queued_frames(station, kind) >= self._queue_frames:
            host.skip(station, kind, "failed_access")
        else:
            if sender.adapts and host.now_ns >= sender.next_choice_ns:
                self._adapt(station, sender)
            if sender.signer.renew(clock_ns):
                host.meter.take()  # pseudonyms are provisioned ahead of time
            return True
        return False

    def _dispatch(
        self,
        station: int,
        sender: _Sender,
        kind: Kind,
        pieces: Pieces,
        recipient: int | None = None,
        trace: Trace | None = None,
    ) -> int:
        host = self._host
        ready_ns, signing_ns = host.now_ns, 0
        if work := host.meter.take():
            ready_ns, signing_ns = host.charge(station, work)
            # Replies to different stations are separate jobs, not one stream falling behind.
            if recipient is None:
                share_ns = signing_ns // self._cores
                sender.signed_by_ns[kind] = host.now_ns + share_ns
        size_bytes = host.send(
            Outgoing(kind, station, pieces, host.now_ns, ready_ns, signing_ns, recipient, trace)
        )
        if self.suite.deferred and isinstance(scheme := sender.signer.scheme, DeferredScheme):
            identity, due_ns = sender.signer.identity, host.now_ns + scheme.follow_up_ns
            sender.follow_up_ns[identity.certificate.digest] = due_ns
            host.at(due_ns, station, partial(self._follow_up, station, scheme, identity))
        return size_bytes

    def _adapt(self, station: int, sender: _Sender) -> None:
        host, settings = self._host, self.suite.settings
        seen = adaptive.Observation(
            host.cbr(station),
            to_seconds(host.backlog_ns(station)),
            host.queued_frames(station, Kind.CAM),
            sender.signer.scheme.name,
        )
        chosen = adaptive.choose(registry.policy(settings.policy), seen, settings.floor)
        host.record("observations", station, *seen, chosen)
        sender.signer.scheme = self.suite.by_name[chosen]
        sender.next_choice_ns = host.now_ns + _POLICY_PERIOD_NS

    def _follow_up(self, station: int, scheme: DeferredScheme, identity: Identity) -> None:
        host, due_ns = self._host, self._senders[station].follow_up_ns
        if due_ns.get(identity.certificate.digest) == host.now_ns:
            del due_ns[identity.certificate.digest]
            pieces = scheme.follow_up(identity, host.clock_ns(station))
            host.send(Outgoing(Kind.KEY_FRAME, station, pieces, host.now_ns, host.now_ns))

    def _hear_follow_up(self, arrival: Arrival) -> Verdicts:
        self.verifier.hear_follow_up(arrival.data, arrival.receivers)
        return unchecked(arrival, self._host.now_ns)


def unchecked(arrival: Arrival, now_ns: int) -> Verdicts:
    """The verdict on a message that carries no authentication."""
    return Verdicts(None, None, Checks(Status.ACCEPTED, arrival.receivers, now_ns))
