"""A sender's beacons on a `Bench`, and what its receiver made of them."""

from random import Random

from pqv2x.attacks.forger import Forger
from pqv2x.security.message import join
from scheme_bench import ALERT, BEACON, MS, body

__all__ = ["ALERT", "beacon", "confirmed", "forged", "hashes_charged"]


def beacon(bench, count, period_ms=100, lose=()):
    sent = []
    for number in range(count):
        bench.now_ns += period_ms * MS
        sent.append(bench.make())
        if number not in lose:
            bench.hear(sent[-1])
    return sent


def confirmed(bench):
    return [data for data, _ in bench.confirmed]


def hashes_charged(bench):
    """Since the last call."""
    bench.host.tables.flush()
    return sum(row[5] for row in bench.sink.rows.pop("operations", []) if row[1] == "SHA-256")


def forged(bench, heard, way, type=BEACON):
    """By that method of a quantum attacker's `Posing`. Its own keys are the same each time."""
    forger, text = Forger(bench.schemes, 1, Random(3), True), b"forged at %d" % bench.now_ns
    posing = forger.posing(heard, bench.identity, type, body(text), bench.clock_ns)
    return join(getattr(posing, way)())
