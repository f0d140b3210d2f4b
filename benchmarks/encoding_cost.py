"""The CPU time that each encoding takes for one `ecdsa` message, made and read once.

The cryptography is modelled, and is the same in each. One message in ten has its certificate.
"""

import time
from random import Random

from pqv2x.crypto import Meter
from pqv2x.protocols.awareness import CAM
from pqv2x.security.clock import CLOCK_START_NS
from pqv2x.security.message import SignRequest, join
from pqv2x.security.scheme_set import SchemeSet, run_encoding
from pqv2x.security.sizes import payload_of
from pqv2x.settings import RunSettings

MESSAGES, ROUNDS = 5000, 5
BAR_US = 25


class Road:
    """One car at 30 m/s."""

    clock_ns = CLOCK_START_NS

    def fix(self, station: int) -> tuple[int, float, float, float, float]:
        return self.clock_ns, 30e-9 * (self.clock_ns - CLOCK_START_NS), 0, 30, 90

    def is_roadside(self, station: int) -> bool:
        return False


def cost_us(name: str) -> float:
    settings = RunSettings.model_validate({"security": {"scheme": "ecdsa", "encoding": name}})
    road, rng, body = Road(), Random(0), payload_of(150)
    encoding = run_encoding(settings, road)
    scheme = SchemeSet(settings.security, 1, Meter(modelled=True), encoding=encoding).all[0]
    identity = scheme.enrol(road.clock_ns, rng)
    started = time.process_time()
    for number in range(MESSAGES):
        road.clock_ns += 100_000_000
        request = SignRequest(CAM, body, road.clock_ns, number % 10 == 0)
        data = join(encoding.secure(scheme, identity, request, rng))
        if encoding.has_network_headers:
            encoding.fragmenter.packets(0, data, True, None)
        if (message := encoding.parse(data)) and message.certificate:
            encoding.read_certificate(message.certificate)
    return (time.process_time() - started) / MESSAGES * 1e6


if __name__ == "__main__":
    costs_us = {e: min(cost_us(e) for _ in range(ROUNDS)) for e in ("compact", "etsi", "wave")}
    for encoding, each_us in costs_us.items():
        added_us = each_us - costs_us["compact"]
        print(f"{encoding}: {each_us:.1f} µs, {added_us:.1f} µs more than compact (bar: {BAR_US})")
