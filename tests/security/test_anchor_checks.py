"""Each of `anchor`'s checks stops an attack that succeeds once the check is removed."""

from random import Random

import pytest
from anchor_support import ALERT, beacon, confirmed, forged, hashes_charged
from pqv2x.attacks.forger import Forger
from pqv2x.security.message import Purpose, SignRequest, join
from pqv2x.security.pki.certificate import Authority
from pqv2x.security.tesla import KEY_FRAMES, AnchoredReceiver, SignedAlerts, TeslaReceiver
from pqv2x.security.tesla.sender import KEY_FRAME
from scheme_bench import BEACON, MS, Bench, body, parse

MOST_HASHES = 205


def own_certificate(bench):
    forger, sent = Forger(bench.schemes, 1, Random(3), True), []
    for _ in range(2):
        bench.now_ns += 100 * MS
        sent.append(join(forger.minted(BEACON, body(b"forged"), bench.clock_ns)))
        bench.hear(sent[-1])
    return sent[0] in confirmed(bench)


def own_chain(bench, heard):
    sent = []
    for _ in range(2):
        bench.now_ns += 100 * MS
        sent.append(forged(bench, heard, "with_false_fields"))
        bench.hear(sent[-1])
    return sent[0] in confirmed(bench)


def own_chain_at_a_newcomer(bench):
    return own_chain(bench, bench.make())


def own_chain_at_a_neighbour(bench):
    return own_chain(bench, beacon(bench, 2)[-1])


def guessed_tag(bench):
    """Under the key that the true message disclosed, and a quantum attacker's ECDSA signature."""
    heard = beacon(bench, 2)[-1]
    forger, fields = Forger(bench.schemes, 1, Random(3), True), parse(heard).trailer[:26]
    posing = forger.posing(heard, bench.identity, BEACON, body(b"forged"), bench.clock_ns)
    bench.hear(forgery := join(posing._with_trailer(lambda _: [(Purpose.FRAMING, fields)])))
    beacon(bench, 2)
    return forgery in confirmed(bench)


def disclosed_key(bench):
    """At a receiver that missed the message which disclosed it."""
    forgery = forged(bench, beacon(bench, 3, lose={2})[-1], "with_disclosed")
    bench.hear(forgery)
    beacon(bench, 2)
    return forgery in confirmed(bench)


def false_key_cost(bench, silent_ms, ahead):
    beacon(bench, 2)
    bench.now_ns += silent_ms * MS
    hashes_charged(bench)
    index = bench.identity.state.latest_due(bench.clock_ns) + ahead
    bench.hear(KEY_FRAME.pack(bench.identity.certificate.digest, index, bytes(16)), type=KEY_FRAMES)
    return hashes_charged(bench)


def key_from_the_future(bench):
    return false_key_cost(bench, 100, 150) > 2


def key_of_a_silent_sender(bench):
    return false_key_cost(bench, 100_000, 0) > MOST_HASHES


def replay_before_the_key(bench):
    (message,) = beacon(bench, 1)
    bench.hear(message)
    beacon(bench, 1)
    return confirmed(bench).count(message) > 1


def false_copy_first(bench):
    """The true payload with a false tag, ahead of the true message."""
    beacon(bench, 1)
    bench.now_ns += 100 * MS
    message = bench.make(with_certificate=True)
    bench.hear(forged_copy(bench, message))
    bench.hear(message)
    beacon(bench, 1)
    return message not in confirmed(bench)


def forged_copy(bench, message):
    forger = Forger(bench.schemes, 1, Random(3), True)
    copy = join(forger.posing(message, bench.identity, BEACON, body(), bench.clock_ns).signed())
    assert parse(copy).payload == parse(message).payload
    return copy


def false_alert(bench, way):
    alert = forged(bench, bench.make(type=ALERT, with_certificate=True), way, ALERT)
    return bench.hear(alert, type=ALERT) == "accepted"


def own_alert_key(bench):
    return false_alert(bench, "signed")


def own_alert_signature(bench):
    return false_alert(bench, "with_disclosed")


def alert_key_of_an_old_window(bench):
    bench.make()
    old = bench.identity
    bench.now_ns += 200_000 * MS
    request = SignRequest(ALERT, body(), bench.clock_ns, with_certificate=True)
    alert = join(bench.schemes.encoding.secure(bench.scheme, old, request, Random(1)))
    return bench.hear(alert, type=ALERT) == "accepted"


def passes(*_):
    return True


# Each attack, and what removes the check that stops it. `None` stands for the scheme's class.
CHECKS = [
    (own_certificate, None, "check_certificate", passes),
    (own_chain_at_a_newcomer, AnchoredReceiver, "is_checkpoint", passes),
    (own_chain_at_a_neighbour, TeslaReceiver, "is_on_chain", passes),
    (guessed_tag, TeslaReceiver, "has_true_tag", passes),
    (disclosed_key, TeslaReceiver, "is_secret", passes),
    (key_from_the_future, TeslaReceiver, "where_due", lambda _, __, stations, ___: stations),
    (key_of_a_silent_sender, AnchoredReceiver, "is_far", lambda _, hashes: hashes > 6001),
    (own_alert_key, SignedAlerts, "is_alert_key", passes),
    (own_alert_signature, SignedAlerts, "is_alert_signature", passes),
    (alert_key_of_an_old_window, Authority, "dated", lambda _, certificate: certificate),
]
FILTERS = [("anchor", replay_before_the_key), ("anchor-hybrid", false_copy_first)]
CASES = [(scheme, *check) for scheme in ("anchor", "anchor-hybrid") for check in CHECKS]
CASES += [(*each, None, "filters_on_confirmation", False) for each in FILTERS]


@pytest.mark.parametrize(("scheme", "attack", "owner", "name", "removed"), CASES)
def test_an_attack_succeeds_only_without_the_check(
    scheme, attack, owner, name, removed, monkeypatch
):
    bench = Bench(scheme)
    assert not attack(bench)
    monkeypatch.setattr(owner or type(bench.scheme), name, removed)
    assert attack(Bench(scheme))


@pytest.mark.parametrize("attack", [replay_before_the_key, false_copy_first])
@pytest.mark.parametrize("scheme", ["anchor", "anchor-hybrid"])
def test_copies_neither_repeat_nor_mask_a_message(scheme, attack):
    assert not attack(Bench(scheme))


@pytest.mark.parametrize("scheme", ["anchor", "anchor-hybrid"])
def test_a_tag_cannot_stand_in_for_an_alerts_signature(scheme):
    bench = Bench(scheme)
    assert bench.hear(bench.make(), type=ALERT) == "rejected"
    assert bench.hear(bench.make(type=ALERT)) == "rejected"


@pytest.mark.parametrize("scheme", ["anchor", "anchor-hybrid"])
def test_the_dearest_false_key_costs_205_hashes_and_changes_nothing(scheme):
    bench = Bench(scheme)
    heard = bench.make()
    bench.now_ns = 9950 * MS  # the last interval before a checkpoint
    bench.hear(forged(bench, heard, "with_false_fields"))
    assert hashes_charged(bench) == MOST_HASHES
    sent = beacon(bench, 2)
    assert confirmed(bench) == sent[:1]


@pytest.mark.parametrize("scheme", ["anchor", "anchor-hybrid"])
def test_a_false_certificate_costs_one_check(scheme):
    bench = Bench(scheme)
    assert bench.hear(forged(bench, bench.make(), "with_false_certificate")) == "rejected"
    assert bench.take_charged() == [("OV-Is", "verify")]


def test_a_full_buffer_blocks_nobody():
    bench = Bench("anchor")
    message = beacon(bench, 2)[-1]
    forger = Forger(bench.schemes, 1, Random(3), True)
    for number in range(200):
        posing = forger.posing(
            message, bench.identity, BEACON, body(b"%d" % number), bench.clock_ns
        )
        assert bench.hear(join(posing.with_heard_trailer())) == "pending"
    beacon(bench, 1)
    assert confirmed(bench)[1:] == [message]


@pytest.mark.parametrize(("slow_ms", "succeeds"), [(10, False), (11, True)])
def test_a_disclosed_key_forges_from_one_millisecond_past_the_bound(slow_ms, succeeds):
    bench = Bench("anchor")
    forgery = forged(bench, beacon(bench, 3, lose={2})[-1], "with_disclosed")
    bench.host.stations.shift_clock(1, -slow_ms * MS)
    bench.hear(forgery)
    bench.now_ns += 130 * MS
    bench.hear(bench.make(with_certificate=True))
    assert (forgery in confirmed(bench)) == succeeds
