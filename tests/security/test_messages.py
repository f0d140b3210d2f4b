import pytest
from hypothesis import given
from hypothesis import strategies as st
from pqv2x.errors import InputError, RunError
from pqv2x.security import adaptive, load_plugin, registry, scheme_names, wire
from pqv2x.security.reception import Status
from pqv2x.security.scheme import Draft
from scheme_bench import MS, Bench


def sizes(bench, count):
    lengths = []
    for _ in range(count):
        lengths.append(len(bench.make()))
        bench.now_ns += 100 * MS
    return lengths


@pytest.mark.parametrize(
    ("scheme", "first", "rest", "cycle"),
    [
        ("ecdsa", 364, 222, 10),
        ("pqc", 6356, 2578, 10),
        ("hybrid", 6516, 6516, 1),
        ("partially-hybrid", 1072, 222, 5),
        ("zks", 1644, 1644, 1),
        ("zks-bound", 524, 350, 10),
        ("tesla", 469, 327, 10),
        ("raw", 3882, 3882, 1),
        ("none", 150, 150, 1),
    ],
)
def test_sizes_over_a_certificate_cycle(scheme, first, rest, cycle):
    bench = Bench(scheme, signature="ML-DSA-44")
    assert sizes(bench, cycle + 1) == [first, *[rest] * (cycle - 1), first]


@given(st.binary(max_size=100), st.integers(-65, -1), st.integers(0, 255), st.integers(0, 2))
def test_rust_signs_and_checks_ecdsa_as_the_python_scheme_does(text, place, flipped_bits, cut):
    bench = Bench("ecdsa")
    bench.hear(bench.make(b"brings the certificate".rjust(101)))
    honest, identity = bench.make(text), bench.signer.identity
    message = wire.parse(honest)
    draft = Draft(message.payload, message.head, bench.clock_ns, None)
    assert bench.scheme.sign(identity, draft) == [(wire.Purpose.SIGNATURE, message.trailer)]

    altered = bytearray(honest)
    altered[place if place > -65 else wire.HEADER_BYTES] ^= flipped_bits
    for data in (bytes(altered[: len(altered) - cut]), honest):
        valid = bench.scheme.verify(wire.parse(data), identity.certificate, True)
        assert valid == (data == honest)
        assert valid == (bench.hear(data, station=1) != Status.REJECTED)


def test_the_certificate_interval_can_be_set():
    assert sizes(Bench("ecdsa", certificate_interval=0.45), 6) == [364, *[222] * 4, 364]


def test_each_receiver_needs_the_certificate_itself_and_pays_for_it_once():
    bench = Bench("ecdsa")
    bench.hear(bench.make(b"1"), station=5)
    digest_only = bench.make(b"2")
    assert bench.hear(digest_only, station=6) == Status.NO_CERTIFICATE
    assert bench.hear(digest_only, station=5) == Status.ACCEPTED
    bench.hear(bench.make(b"3", with_certificate=True), station=5)
    assert len(bench.take_charged()) == 4


def test_a_large_partially_hybrid_certificate_is_spread_over_the_cycle():
    bench = Bench("partially-hybrid", ca_signature="ML-DSA-65")
    cycle = [bench.make(b"%d" % n) for n in range(7)]
    assert [bool(wire.parse(data).part) for data in cycle] == [1, 1, 0, 0, 0, 1, 1]
    assert max(map(len, cycle)) == 2304
    accepted = [bench.hear(data) == Status.ACCEPTED for data in cycle[1:]]
    assert accepted == [False, False, False, False, True, True]


def test_a_pseudonym_change_brings_a_new_certificate():
    bench = Bench("ecdsa", pseudonym_interval=2, certificate_interval=1000)
    certificates = []
    for _ in range(61):
        message = wire.parse(data := bench.make())
        assert bench.hear(data) == Status.ACCEPTED
        certificates += [message.certificate] if message.certificate else []
        bench.now_ns += 100 * MS
    assert len(set(certificates)) == len(certificates) == 4


@pytest.fixture(
    scope="module",
    params=["raw", "ecdsa", "pqc", "hybrid", "partially-hybrid", "zks-bound", "tesla"],
)
def bench_and_message(request):
    bench = Bench(request.param)
    return bench, bench.make()


@given(start=st.integers(0, 3000), length=st.integers(0, 3000), patch=st.binary(max_size=40))
def test_damaged_messages_are_refused_and_never_crash(bench_and_message, start, length, patch):
    bench, data = bench_and_message
    damaged = data[: start % len(data)] + patch + data[start % len(data) + length :]
    assert damaged == data or bench.hear(damaged) != Status.ACCEPTED


@given(st.integers(0, 4), st.integers(0, 80), st.binary(max_size=200))
def test_parsing_loses_no_byte(form, body_bytes, rest):
    data = wire.header(0, form, body_bytes, 1) + rest
    message = wire.parse(data)
    assert message is None or message.head + message.trailer == data


def test_a_policy_cannot_go_below_the_floor_or_off_the_ladder():
    seen = adaptive.Observation(0.9, 0, 0, "tesla")
    assert adaptive.choose(adaptive.threshold, seen, "ecdsa") == "ecdsa"
    assert adaptive.choose(adaptive.threshold, seen, "tesla") == "tesla"
    with pytest.raises(RunError, match="'none'"):
        adaptive.choose(lambda _: "none", seen, "ecdsa")


def test_receivers_refuse_schemes_below_the_floor():
    assert list(Bench("adaptive", floor="tesla").suite.by_name) == ["tesla", "hybrid"]


def test_a_plugin_follows_its_files_edits(tmp_path):
    plugin = tmp_path / "mine.py"
    for choice in ("ecdsa", "hybrid", "ecdsa"):
        plugin.write_text(
            "from pqv2x.security import register_policy\n"
            f"@register_policy\ndef edited(seen):\n    return {choice!r}\n"
        )
        load_plugin(plugin)
        assert registry.policy("edited")(None) == choice
    assert list(tmp_path.iterdir()) == [plugin]


def test_a_broken_plugin_names_the_cause(tmp_path):
    plugin = tmp_path / "mine.py"
    plugin.write_text("import not_a_module\n")
    with pytest.raises(InputError, match=r"mine\.py.*not_a_module"):
        load_plugin(plugin)
    assert "tesla" in scheme_names()
