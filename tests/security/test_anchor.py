"""`anchor` and `anchor-hybrid` as docs/anchor.md specifies them."""

import hashlib
import hmac

import pytest
from anchor_support import ALERT, beacon, confirmed, hashes_charged
from fleet_support import highway, run
from pqv2x.errors import InputError
from pqv2x.security.tesla import KEY_FRAMES
from scheme_bench import LEGACY, MS, Bench, parse

BOTH = ["anchor", "anchor-hybrid"]
LAZY = {"anchor-hybrid": {"lazy": True}}


def short_hash(*parts):
    return hashlib.sha256(b"".join(parts)).digest()[:16]


def test_the_bytes_are_those_of_the_specification():
    """A receiver written from the page alone, with hashlib."""
    bench = Bench("anchor")
    bench.now_ns = 1234 * MS
    first, second = beacon(bench, 2)
    payload, certificate, fields = first[:150], first[150:336], first[336:]
    start_s, salt, root = int.from_bytes(certificate[54:58]), certificate[58:74], certificate[74:90]
    signed = b"pqv2x/anchor" + certificate[4:90]
    assert bench.scheme.security_profile.ca.name == "OV-Is"
    assert bench.scheme.security_profile.ca.verify(
        bench.scheme.authority["signing"].public, signed, certificate[90:]
    )

    def down(key, index, lower):
        for position in range(index, lower, -1):
            key = short_hash(b"\0", salt, position.to_bytes(2), key)
        return key

    index, key, tag, path = int.from_bytes(fields[:2]), fields[2:18], fields[18:26], fields[26:]
    assert index == (parse(first).made_ns - start_s * 1000 * MS) // (50 * MS) + 2
    leaf = (index - 2) // 200
    number, node = (
        32 + leaf,
        short_hash(b"\2", salt, bytes([leaf]), down(key, index - 2, 200 * leaf)),
    )
    for at in range(0, 80, 16):
        pair = (path[at : at + 16], node) if number % 2 else (node, path[at : at + 16])
        number //= 2
        node = short_hash(b"\3", salt, bytes([number]), *pair)
    assert node == root

    next_key = second[160:176]
    assert down(next_key, index, index - 2) == key
    tag_key = hashlib.sha256(b"\1" + salt + index.to_bytes(2) + next_key).digest()
    assert tag == hmac.digest(tag_key, hashlib.sha256(certificate).digest() + payload, "sha256")[:8]


@pytest.mark.parametrize(
    ("scheme", "sizes"), [("anchor", [442, 184, 1979]), ("anchor-hybrid", [602, 248, 2139])]
)
def test_sizes_with_the_certificate_with_its_digest_and_of_an_alert(scheme, sizes):
    bench = Bench(scheme)
    messages = [*beacon(bench, 2), bench.make(type=ALERT, with_certificate=True)]
    assert list(map(len, messages)) == sizes


@pytest.mark.parametrize(("scheme", "status"), [*zip(BOTH, ["pending", "accepted"], strict=True)])
def test_a_newcomer_needs_one_certificate_and_any_later_key(scheme, status):
    bench = Bench(scheme)
    first = bench.make()
    assert bench.hear(first) == status
    assert confirmed(bench) == []
    later = beacon(bench, 4, lose={0, 1})
    assert confirmed(bench) == [first, later[2]]


@pytest.mark.parametrize("scheme", BOTH)
def test_keys_are_followed_across_checkpoints_and_windows(scheme):
    bench = Bench(scheme)
    bench.now_ns = 138_999 * MS
    sent = beacon(bench, 110)
    old = bench.identity
    sent += beacon(bench, 3)
    assert bench.identity is not old
    assert confirmed(bench) == sent[:109] + sent[110:-1]  # all but each pseudonym's last


def test_after_a_long_silence_only_a_path_restores_trust():
    bench = Bench("anchor", certificate_interval=3600)
    beacon(bench, 2)
    bench.now_ns += 100_000 * MS
    hashes_charged(bench)
    beacon(bench, 3)
    assert (len(confirmed(bench)), hashes_charged(bench)) == (1, 0)
    bench.now_ns += 100 * MS
    bench.hear(with_path := bench.make(with_certificate=True))
    assert hashes_charged(bench) == (250_600 // 50) % 200 + 6
    beacon(bench, 1)
    assert confirmed(bench)[1:] == [with_path]


def test_alerts_do_not_hold_back_the_key_frame():
    bench = Bench("anchor")
    (message,) = beacon(bench, 1)
    bench.now_ns += 60 * MS
    bench.make(type=ALERT)
    bench.now_ns += 50 * MS
    bench.catch_up()
    bench.hear(bench.control_frames[-1], type=KEY_FRAMES)
    assert confirmed(bench) == [message]


@pytest.mark.parametrize("scheme", BOTH)
def test_an_alert_is_trusted_at_once_whatever_the_clock(scheme):
    bench = Bench(scheme)
    bench.host.stations.shift_clock(1, 500 * MS)
    alert = bench.make(type=ALERT, with_certificate=True)
    assert bench.hear(alert, type=ALERT) == "accepted"
    assert confirmed(bench) == [alert]
    assert bench.hear(alert, type=ALERT) == "duplicate"


@pytest.mark.parametrize(("scheme", "status"), [*zip(BOTH, ["rejected", "accepted"], strict=True)])
def test_legacy_receivers_verify_only_the_hybrid(scheme, status):
    bench = Bench(scheme, pqc_share=0.5)
    assert bench.hear(bench.make(), LEGACY) == status
    assert {algorithm for algorithm, _ in bench.take_charged()} <= {"ECDSA-P256"}


@pytest.mark.parametrize("encoding", ["compact", "etsi", "wave"])
@pytest.mark.parametrize(
    ("scheme", "plugin", "waits"),
    [("anchor", {}, True), ("anchor-hybrid", {}, False), ("anchor-hybrid", LAZY, True)],
)
def test_nothing_counts_as_verified_before_it_is_authenticated(scheme, plugin, waits, encoding):
    result = highway(scheme, security={"encoding": encoding}, plugin=plugin, accident=[])
    assert result["confirmed_pdr"] > 0.95
    assert 0.1 <= result["confirm_latency_p50"] < 0.105
    assert result["security_label"].startswith("nothing at once") == waits
    assert (result["latency"] > 0.099) == waits
    # The next message's key can only beat 100 ms by the jitter of two clocks and two accesses.
    assert result["verified_pdr"] == (0 if waits else result["pdr"])
    assert result["failed_waiting_share"] == (result["pdr"] if waits else 0)


def test_with_a_longer_deadline_verified_means_confirmed():
    result = highway("anchor", 20, 1500, verdict={"deadline": 0.25}, radio={"fading": "nakagami"})
    assert 0.5 < result["verified_pdr"] == result["confirmed_pdr"] < result["pdr"]


def test_a_protocol_of_alerts_alone_can_use_it():
    result = run(scenario="rural", security={"scheme": "anchor"})
    assert result["alerts_accepted"] > 0
    assert result["lane_changes"] > 0
    with pytest.raises(InputError, match="confirms a message through the next ones"):
        run(scenario="rural", protocol={"name": "key-exchange"}, security={"scheme": "anchor"})


def test_alerts_need_a_post_quantum_algorithm():
    with pytest.raises(InputError, match=r"plugin\.anchor\.alert_signature: it must be post-q"):
        highway("anchor", plugin={"anchor": {"alert_signature": "ECDSA-P256"}})
