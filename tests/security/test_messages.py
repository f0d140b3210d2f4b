import pytest
from hypothesis import given
from hypothesis import strategies as st
from pqv2x.errors import InputError, RunError
from pqv2x.security import Certificate, load_plugin, registry, scheme_names
from pqv2x.security.encodings import compact
from scheme_bench import MS, Bench, header, parse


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
        ("raw", 3882, 3882, 1),
        ("none", 150, 150, 1),
    ],
)
def test_sizes_over_a_certificate_cycle(scheme, first, rest, cycle):
    bench = Bench(scheme, signature="ML-DSA-44")
    assert sizes(bench, cycle + 1) == [first, *[rest] * (cycle - 1), first]


def test_the_certificate_interval_can_be_set():
    assert sizes(Bench("ecdsa", certificate_interval=0.45), 6) == [364, *[222] * 4, 364]


def test_each_receiver_needs_the_certificate_itself_and_pays_for_it_once():
    bench = Bench("ecdsa")
    bench.hear(bench.make(b"1"), station=5)
    digest_only = bench.make(b"2")
    assert bench.hear(digest_only, station=6) == "no-certificate"
    assert bench.hear(digest_only, station=5) == "accepted"
    bench.hear(bench.make(b"3", with_certificate=True), station=5)
    assert len(bench.take_charged()) == 4


def test_a_large_partially_hybrid_certificate_is_spread_over_the_cycle():
    bench = Bench("partially-hybrid", ca_signature="ML-DSA-65")
    cycle = [bench.make(b"%d" % n) for n in range(7)]
    assert [bool(parse(data).part) for data in cycle] == [1, 1, 0, 0, 0, 1, 1]
    assert max(map(len, cycle)) == 2304
    accepted = [bench.hear(data) == "accepted" for data in cycle[1:]]
    assert accepted == [False, False, False, False, True, True]


def test_a_pseudonym_change_brings_a_new_certificate():
    bench = Bench("ecdsa", pseudonym_interval=2, certificate_interval=1000)
    certificates = []
    for _ in range(61):
        message = parse(data := bench.make())
        assert bench.hear(data) == "accepted"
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
    assert damaged == data or bench.hear(damaged) != "accepted"


@given(st.integers(0, 2**62 - 1), st.binary(max_size=80), st.binary(max_size=80), st.data())
def test_parsing_finds_each_field_and_refuses_a_cut_signer(made_ns, text, trailer, data):
    whole = Certificate.assemble(bytes(50), b"a key").encoded
    form, signer, found = data.draw(
        st.sampled_from(
            [
                (compact.NO_SIGNER, b"", (None, None, None)),
                (compact.DIGEST, b"8 bytes!", (b"8 bytes!", None, None)),
                (compact.CERTIFICATE, whole, (None, whole, None)),
                (compact.PART, b"8 bytes!\0\1\0\2\0\3abc", (b"8 bytes!", None, (1, 2, b"abc", 0))),
            ]
        )
    )
    head = header(3, form, len(text), made_ns) + text + signer
    message = parse(head + trailer)
    assert (message.scheme_code, message.made_ns, message.body) == (3, made_ns, text)
    assert (message.digest, message.certificate, message.part) == found
    assert (message.head, message.trailer) == (head, trailer)
    assert parse(head[: data.draw(st.integers(0, len(head) - 1))]) is None


def test_a_policy_cannot_go_below_the_floor_or_off_the_ladder():
    bench = Bench("adaptive", floor="tesla")
    selector = bench.host.pki.selector
    selector.choose(0, lambda _: "ecdsa")
    assert selector.observe(0).previous == "tesla"
    with pytest.raises(RunError, match="'none'"):
        selector.choose(0, lambda _: "none")


def test_receivers_refuse_schemes_below_the_floor():
    assert list(Bench("adaptive", floor="tesla").schemes.by_name) == ["tesla", "hybrid"]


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
