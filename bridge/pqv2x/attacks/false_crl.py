"""An attacker on the revocation list."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

from pqv2x.attacks import Attacker, AttackHost, register_attacker
from pqv2x.protocols import Arrival
from pqv2x.protocols.revocation import CRL, Revocation
from pqv2x.security import Pieces, Purpose
from pqv2x.security.pki import crl, crl_packets
from pqv2x.security.pki.signer import Signer
from pqv2x.units import NS_PER_S

_LISTENS_NS = NS_PER_S


@register_attacker
class FalseCrl(Attacker):
    """In turn: a packet of its own list of honest vehicles, and a true packet with a bit flipped.

    It signs with any of the true signer's keys that it can break, and otherwise with its own.
    """

    name = "false-crl"
    needs_protocol = Revocation.name
    rate_hz = 40

    def __init__(self, host: AttackHost, station: int) -> None:
        super().__init__(host, station)
        assert isinstance(host.protocol, Revocation)
        true, quantum = host.protocol.signer, host.settings.attack.quantum
        keys = zip(true.keys, Signer.like(true.keys, host.meter, self.rng).keys, strict=True)
        usable = [real if quantum and not real.quantum_safe else own for real, own in keys]
        self._signer, self._starts_ns = replace(true, keys=usable), host.now_ns + _LISTENS_NS
        self._victims: set[bytes] = set()  # their entries
        self._packets: Iterator[Pieces] | None = None
        self._true_packet = b""

    def hear(self, arrival: Arrival) -> None:
        super().hear(arrival)
        if arrival.sent.type is CRL and arrival.sent.honest:
            self._true_packet = arrival.data
        elif not self._packets and self.heard and self.heard.victim:
            self._victims.add(crl.hashed_entry(self.heard.victim.certificate))

    def act(self) -> None:
        if self.turns % 2 and self._true_packet:
            spoiled = bytearray(self._true_packet)
            spoiled[self.rng.randrange(len(spoiled))] ^= 1
            self.send(CRL, [(Purpose.PAYLOAD, bytes(spoiled))])
        elif self._packets:
            self.send(CRL, next(self._packets))
        elif self._victims and self.host.now_ns >= self._starts_ns:
            data = crl.encode_hashed(sorted(self._victims), self.host.clock_ns(self.station))
            segments = crl_packets.segments_of(data)
            head = crl_packets.sign(segments, self._signer, self.rng)
            self._packets = cycle(crl_packets.carousel(head, segments))
