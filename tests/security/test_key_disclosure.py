"""What `tesla`, `anchor` and `stride` share: their clocks, their buffers and their windows."""

from random import Random

import pytest
from anchor_support import beacon, confirmed, forged
from pqv2x.attacks.forger import Forger
from pqv2x.protocols import CAM
from pqv2x.security.message import SignRequest, join
from pqv2x.security.registry import scheme_type
from pqv2x.security.tesla import TeslaReceiver
from scheme_bench import ALERT, BEACON, MS, PQC, SENDER, Bench, body, parse

ALL = ["tesla", "anchor", "anchor-hybrid", "stride", "stride-hybrid"]
WITH_KEY_FRAMES = ALL[:3]
SLOW = "cohda-mk6c-hw-ecdsa"


def modelled(scheme, **security):
    return Bench(scheme, backend="modelled", **security)


def under_keys_of(bench, heard, clock_ns):
    """A false message with a true tag, dated `clock_ns`, from the key that `heard` disclosed."""
    forger = Forger(bench.schemes, 1, Random(3), True)
    posing = forger.posing(heard, bench.identity, BEACON, body(b"false"), clock_ns)
    return join(posing.with_disclosed())


def rewind(bench, step):
    """Every clock goes back by the same 100 ms, so any two still agree."""
    heard = beacon(bench, 12)[-1]
    for station in (SENDER, PQC):
        step(bench)(station, -100 * MS)
    bench.hear(false := under_keys_of(bench, heard, parse(heard).made_ns - 100 * MS))
    for station in (SENDER, PQC):
        step(bench)(station, 100 * MS)
    beacon(bench, 3)
    return false in confirmed(bench)


@pytest.mark.parametrize("scheme", ALL)
def test_either_rule_alone_stops_a_rewind(scheme, monkeypatch):
    by_gnss, by_force = (lambda b: b.host.jump_gnss), (lambda b: b.host.stations.shift_clock)
    assert not rewind(modelled(scheme), by_force)
    monkeypatch.setattr(TeslaReceiver, "is_unheard", lambda *_: True)
    assert not rewind(modelled(scheme), by_gnss)
    monkeypatch.setattr(scheme_type(scheme), "uses_steady_clock", False)
    assert rewind(modelled(scheme), by_gnss)


def sent_after_a_jump(bench, type):
    beacon(bench, 2)
    bench.host.jump_gnss(SENDER, 140_000 * MS)
    bench.host.send(SENDER, type, body())
    return [parse(data).made_ns - bench.host.clock_ns(PQC) for data in bench._carry([])]


@pytest.mark.parametrize("scheme", ALL)
def test_after_gnss_jumps_ahead_no_key_is_released_early(scheme, monkeypatch):
    assert sent_after_a_jump(modelled(scheme), BEACON) == []
    assert sent_after_a_jump(modelled(scheme), ALERT) == [0]
    monkeypatch.setattr(scheme_type(scheme), "uses_steady_clock", False)
    assert sent_after_a_jump(modelled(scheme), BEACON) == [140_000 * MS]


def test_a_steady_clock_is_slewed_at_100_ppm_and_an_ordinary_one_is_set():
    for scheme, moved_ns in (("anchor", MS), ("ecdsa", 5 * MS)):
        bench = modelled(scheme)
        bench.host.jump_gnss(SENDER, 5 * MS)
        bench.now_ns += 10_000 * MS
        assert bench.make()
        assert bench.host.clock_ns(SENDER) - bench.host.clock_ns(PQC) == moved_ns


@pytest.mark.parametrize("way", ["with_false_fields", "with_heard_trailer"])
@pytest.mark.parametrize("scheme", ["tesla", "anchor", "stride"])
def test_false_messages_whose_checks_fall_together_silence_nobody(scheme, way):
    bench = modelled(scheme, profile=SLOW)
    beacon(bench, 12)
    bench.now_ns += 100 * MS - (bench.clock_ns - bench.identity.state.root.start_ns) % (100 * MS)
    true, forger = bench.make(), Forger(bench.schemes, 1, Random(3), True)
    for number in range(100):
        bench.now_ns += 3 * MS // 4
        posing = forger.posing(true, bench.identity, BEACON, body(b"%d" % number), bench.clock_ns)
        bench.hear(join(getattr(posing, way)()))
    bench.hear(true)
    beacon(bench, 1)
    assert confirmed(bench)[-1] == true


@pytest.mark.parametrize("scheme", ["anchor", "stride"])
def test_a_message_with_a_false_key_is_not_held(scheme):
    bench = modelled(scheme)
    bench.hear(forged(bench, beacon(bench, 2)[-1], "with_false_fields"))
    bench.host.tables.flush()
    bench.sink.rows.pop("operations")
    beacon(bench, 1)
    bench.host.tables.flush()
    tags = sum(row[5] for row in bench.sink.rows["operations"] if row[2] == "tag")
    assert tags == 2  # the sender made one, and the receiver checked one


@pytest.mark.parametrize("scheme", WITH_KEY_FRAMES)
@pytest.mark.parametrize(("last_ms", "key_frames"), [(149_800, 1), (149_950, 0)])
def test_no_key_frame_goes_out_after_its_window(scheme, last_ms, key_frames):
    bench = modelled(scheme)
    bench.now_ns = last_ms * MS
    bench.make()
    bench.now_ns += 500 * MS
    bench.catch_up()
    assert len(bench.control_frames) == key_frames


@pytest.mark.parametrize("scheme", WITH_KEY_FRAMES)
def test_no_key_frame_follows_a_change_of_pseudonym(scheme):
    bench = modelled(scheme, pseudonym_interval=1)
    assert len({parse(each).certificate for each in beacon(bench, 25)} - {None}) > 2
    assert bench.control_frames == []


@pytest.mark.parametrize("encoding", ["compact", "etsi", "wave"])
@pytest.mark.parametrize("scheme", ALL)
def test_a_ticket_is_valid_for_its_window_alone(scheme, encoding):
    bench = modelled(scheme, encoding=encoding)
    bench.make()
    old = bench.identity
    assert (old.certificate.start_ns, old.certificate.end_ns) == (0, 300_000 * MS)
    for bench.now_ns, status in ((149_999 * MS, "accepted"), (150_000 * MS, "rejected")):
        request = SignRequest(ALERT, body(), bench.clock_ns, with_certificate=True)
        alert = join(bench.schemes.encoding.secure(bench.scheme, old, request, Random(1)))
        assert bench.hear(alert, type=ALERT) == status


@pytest.mark.parametrize("type", [CAM, ALERT])
@pytest.mark.parametrize("scheme", ["anchor", "stride"])
def test_a_copy_with_another_common_header_is_rejected_and_hides_nothing(scheme, type):
    bench = modelled(scheme, encoding="etsi")
    true = bench.make(type=type, with_certificate=True)
    start = 11 + max(true[10] - 0x80, 0)
    for at in (0, 1, 2, 3, 6, 7):
        false = bytearray(true)
        false[start + at] ^= 0x80 if at == 3 else 1
        assert bench.hear(bytes(false), type=type) == "rejected"
    assert bench.hear(true, type=type) in ("accepted", "pending")


@pytest.mark.parametrize("scheme", ALL)
@pytest.mark.parametrize(("gap_ms", "is_confirmed"), [(2000, True), (2001, False)])
def test_nothing_is_confirmed_past_max_age(scheme, gap_ms, is_confirmed):
    bench = modelled(scheme)
    last = beacon(bench, 12)[-1]
    beacon(bench, 1, gap_ms)
    assert (last in confirmed(bench)) == is_confirmed


@pytest.mark.parametrize(("scheme", "silent_ms"), [("anchor", 11_000), ("stride", 21_000)])
def test_a_receiver_with_the_certificate_and_no_usable_key_asks(scheme, silent_ms):
    bench = modelled(scheme, certificate_interval=3600)
    bench.hear(bench.make(type=CAM), type=CAM)
    bench.now_ns += silent_ms * MS
    bench.hear(without_path := bench.make(type=CAM), type=CAM)
    bench.hear(bench.make(station=PQC, type=CAM), SENDER, CAM)
    bench.now_ns += 100 * MS
    assert not parse(without_path).certificate
    assert parse(bench.make(type=CAM)).certificate
