from random import Random

import pytest
from anchor_support import beacon, confirmed, forged, hashes_charged
from pqv2x.attacks.forger import Forger
from pqv2x.security.message import join
from pqv2x.security.tesla import KEY_FRAMES
from pqv2x.security.tesla.sender import KEY_FRAME
from scheme_bench import BEACON, MS, PQC, Bench, body, parse


def key_frame(bench):
    """Deliver the last one that the sender made."""
    bench.catch_up()
    bench.hear(bench.control_frames[-1], type=KEY_FRAMES)


def test_a_share_goes_in_every_third_message():
    lengths = [len(data) for data in beacon(Bench("tesla"), 10)]
    assert lengths[0] == 632 and sorted(lengths[1:]) == [249] * 6 + [490] * 3


def until_the_fourth_share(bench, sent):
    while sum(len(data) > 400 for data in sent) < 4:
        assert confirmed(bench) == []
        sent += beacon(bench, 1)
    return sent


def test_a_newcomer_confirms_its_buffer_with_the_fourth_share():
    bench = Bench("tesla")
    sent = until_the_fourth_share(bench, [])
    assert confirmed(bench) == sent[:-1]
    beacon(bench, 1)
    assert bench.confirmed[-1] == (sent[-1], bench.now_ns)
    assert bench.take_charged().count(("Falcon-padded-512", "verify")) == 1


def test_any_four_shares_and_any_later_key_will_do():
    bench = Bench("tesla")
    lost = {2, 3, 7, 11}
    sent = beacon(bench, 14, lose=lost)
    assert confirmed(bench) == [data for n, data in enumerate(sent[:-1]) if n not in lost]


def test_at_1_hz_a_key_frame_confirms_after_110_ms():
    bench = Bench("tesla")
    sent = beacon(bench, 3, period_ms=1000)
    assert len(sent[-1]) in (391 + 3 * 241, 391 + 4 * 241)
    bench.now_ns += 110 * MS
    key_frame(bench)
    assert confirmed(bench) == sent


def test_a_new_window_brings_a_new_pseudonym_and_no_key_under_the_old():
    bench = Bench("tesla")
    bench.now_ns = 148_999 * MS
    sent, old = beacon(bench, 10), bench.identity
    first = beacon(bench, 2)[0]
    assert (confirmed(bench), bench.control_frames) == (sent[:-1], [])
    assert parse(first).certificate not in (None, old.certificate.encoded)


def test_no_quantum_forgery_is_confirmed():
    bench = Bench("tesla")
    forgeries = bench.forgeries(beacon(bench, 10)[-1], quantum=True)
    delivered = [bench.hear(each) == "accepted" for each in forgeries]
    assert delivered == [True, True, False, True]
    later = beacon(bench, 5)
    assert set(later[:-1]) <= set(confirmed(bench))
    assert not set(forgeries) & set(confirmed(bench))


def test_an_attackers_own_chain_is_never_confirmed():
    bench = Bench("tesla")
    heard = beacon(bench, 1)[0]
    for way in (0, 1):
        for _ in range(12):
            bench.now_ns += 100 * MS
            forgery = bench.forgeries(heard, quantum=True)[way]
            assert bench.hear(forgery) == "accepted"
    assert confirmed(bench) == []


@pytest.mark.parametrize(("slow_ms", "succeeds"), [(0, False), (10, False), (100, True)])
def test_a_disclosed_key_forges_only_past_the_clock_bound(slow_ms, succeeds):
    bench = Bench("tesla")
    bench.now_ns = 5 * MS
    bench.host.stations.shift_clock(PQC, -slow_ms * MS)
    beacon(bench, 10)
    forgery = bench.forgeries(beacon(bench, 1)[0], quantum=True)[3]
    assert bench.hear(forgery) == "accepted"
    bench.now_ns += 200 * MS
    key_frame(bench)  # any later key leads to the one that the attacker used
    assert (forgery in confirmed(bench)) == succeeds


def test_false_shares_delay_no_newcomer():
    bench = Bench("tesla")
    sent = beacon(bench, 4)
    for number in range(20):
        forger = Forger(bench.schemes, 1, Random(number), True)
        posing = forger.posing(
            sent[0], bench.identity, BEACON, body(b"%d" % number), bench.clock_ns
        )
        assert bench.hear(join(posing.with_false_fields())) == "accepted"
    assert until_the_fourth_share(bench, sent)[:-1] == confirmed(bench)


def test_a_message_that_arrives_too_late_to_be_safe_stays_classical():
    bench = Bench("tesla")
    beacon(bench, 10)
    late = bench.make(b"late")
    bench.now_ns += 95 * MS
    assert bench.hear(late) == "accepted"
    later = beacon(bench, 3)
    assert later[0] in confirmed(bench)
    assert late not in confirmed(bench)


def test_a_false_key_frame_costs_at_most_200_hashes():
    bench = Bench("tesla")
    beacon(bench, 10)
    for silent_ms, hashes in ((10_000, 200), (100_000, 0)):
        bench.now_ns += silent_ms * MS
        hashes_charged(bench)
        index = bench.identity.state.latest_due(bench.clock_ns)
        frame = KEY_FRAME.pack(bench.identity.certificate.digest, index, bytes(16))
        bench.hear(frame, type=KEY_FRAMES)
        assert hashes_charged(bench) == hashes


def test_signed_false_keys_cause_one_long_walk_a_second():
    bench = Bench("tesla")
    heard = beacon(bench, 10)[-1]
    bench.now_ns += 100_000 * MS
    hashes_charged(bench)
    for _ in range(10):
        bench.now_ns += 100 * MS
        assert bench.hear(forged(bench, heard, "with_false_fields")) == "accepted"
    assert hashes_charged(bench) == 100_100 // 50
    sent = beacon(bench, 2)
    assert confirmed(bench)[-1] == sent[0]
