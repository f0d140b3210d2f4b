"""Forgetting certificates, and asking for them."""

import numpy as np
import pytest
from crypto_bits import flipped
from pqv2x.security import NEVER, MessageType
from pqv2x.security.pki.management import FORGET_AFTER_NS
from scheme_bench import LEGACY, MS, PQC, SENDER, Bench, parse


def test_a_silent_certificate_is_forgotten():
    for silent_ns, status in [
        (FORGET_AFTER_NS, "accepted"),
        (2 * FORGET_AFTER_NS, "no-certificate"),
    ]:
        bench = Bench("ecdsa", certificate_interval=3600)
        bench.hear(bench.make())
        bench.now_ns += silent_ns
        assert bench.hear(bench.make()) == status


def test_each_receiver_forgets_for_itself():
    bench, away = Bench("ecdsa", certificate_interval=3600), 3
    first = bench.make()
    assert [bench.hear(first, station) for station in (PQC, away)] == ["accepted"] * 2
    for _ in range(4):
        bench.now_ns += FORGET_AFTER_NS // 2
        assert bench.hear(bench.make()) == "accepted"
    assert bench.hear(bench.make(), away) == "no-certificate"


def test_a_station_asks_once_for_each_unknown_certificate_that_fits():
    bench, cam = Bench("ecdsa"), MessageType("cam", requests_at=131)  # with room for two
    for owner in (3, 3, 4, 5):
        bench.make(station=owner, type=cam)  # with the certificate, and lost
        bench.hear(bench.make(station=owner, type=cam), type=cam)
    wanted = [bench.host.identity(owner).certificate.digest[-3:] for owner in (3, 4)]
    asked = [parse(bench.make(station=PQC, type=cam), cam).requests for _ in range(2)]
    assert asked == [wanted, []]


def test_a_station_answers_only_for_its_present_pseudonym():
    bench, cam = Bench("ecdsa", pseudonym_interval=1), MessageType("cam", requests_at=9)
    bench.make(type=cam)
    bench.hear(bench.make(type=cam), type=cam)
    bench.now_ns += 1000 * MS
    asking = bench.make(station=PQC, type=cam)
    assert parse(asking, cam).requests and parse(bench.make(type=cam)).certificate
    bench.hear(asking, SENDER, cam)
    assert parse(bench.make(type=cam)).certificate is None


def stations(*numbers):
    return np.array(numbers, np.uint32)


@pytest.mark.parametrize("encoding", ["compact", "etsi"])
def test_a_certificate_can_come_by_another_way_than_its_owners_message(encoding):
    bench = Bench("pqc", encoding=encoding, backend="modelled", pqc_share=0.5)
    bench.make()  # with the certificate, and lost
    encoded, add = bench.identity.certificate.encoded, bench.host.add_certificate
    bench.take_charged()
    assert add(stations(PQC, LEGACY), encoded).tolist() == [0, NEVER]
    assert bench.take_charged() == [("Falcon-512", "verify")]
    for false in (flipped(encoded, 8 * len(encoded) - 1), b"no certificate"):
        assert add(stations(3), false).tolist() == [NEVER]
    by_digest = bench.make()
    assert [bench.hear(by_digest, each) for each in (PQC, 3)] == ["accepted", "no-certificate"]


def test_each_receiver_holds_a_certificate_revoked_from_its_own_time():
    bench, statuses = Bench("ecdsa", certificate_interval=0), []
    bench.make()
    digest = bench.identity.certificate.digest
    bench.host.revoke(digest, stations(3, 4), np.array([100 * MS, 200 * MS]))
    bench.host.revoke(digest, stations(3), np.array([900 * MS]))  # a later list undoes nothing
    for bench.now_ns in (99 * MS, 100 * MS, 2 * FORGET_AFTER_NS):
        data = bench.make()
        statuses.append([bench.hear(data, station) == "revoked" for station in (3, 4, 5)])
    assert statuses == [[False, False, False], [True, False, False], [True, True, False]]


def test_a_request_travels_in_the_padding_and_brings_the_certificate():
    bench, cam = Bench("ecdsa"), MessageType("cam", requests_at=9)
    assert parse(bench.make(type=cam)).certificate
    bench.hear(bench.make(type=cam), type=cam)
    asking = bench.make(station=PQC, type=cam)
    assert parse(asking, cam).requests == [bench.identity.certificate.digest[-3:]]
    assert parse(bench.make(type=cam)).certificate is None
    bench.hear(asking, SENDER, cam)
    assert parse(bench.make(type=cam)).certificate
