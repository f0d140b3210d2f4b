"""Plugins' own settings, data files, algorithms and columns, and the faults that they can have."""

import os
from pathlib import Path

import pqv2x
import pytest
from pqv2x import InputError, RunError
from sweep_support import pqv2x_command, rows, stored_runs

CHAINED = Path(__file__).resolve().parents[2] / "examples/chained.py"

POLICY = """
    from pathlib import Path
    from pqv2x.plugins import PluginSettings, reads, with_settings
    from pqv2x.security import register_policy

    class Own(PluginSettings):
        obey: bool = True

    @register_policy
    @with_settings(Own)
    @reads("model.txt")
    def learned(seen, options):
        return Path(__file__).with_name("model.txt").read_text() if options.obey else "tesla"
"""
ED25519 = """
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric import ed25519
    from pqv2x.crypto import Algorithm, KeyPair, Signature, register_algorithm

    class Ed25519(Signature):
        def keygen(self, rng):
            key = ed25519.Ed25519PrivateKey.from_private_bytes(secret := rng.randbytes(32))
            return KeyPair(key.public_key().public_bytes_raw(), secret)

        def sign(self, keys, message, rng):
            return ed25519.Ed25519PrivateKey.from_private_bytes(keys.secret).sign(message)

        def verify(self, public, message, signature):
            try:
                ed25519.Ed25519PublicKey.from_public_bytes(public).verify(signature, message)
            except (InvalidSignature, ValueError):
                return False
            return True

    register_algorithm(Algorithm(name="Ed25519", kind="signature", level=None,
                                 public_key_bytes=32, output_bytes=64, implementation=Ed25519))
"""
UNMETERED = """
    from pqv2x.security import Label, Purpose, StatefulScheme, register_scheme

    @register_scheme
    class Free(StatefulScheme):
        name, label, uses_certificates = "free", Label("none", ""), False
        def set_up(self, rng): return {}
        def issue(self, fields, rng): return {}, b""
        def check_certificate(self, certificate, pqc): return True
        def sign(self, identity, draft): return [(Purpose.SIGNATURE, b"tag")]
        def verify(self, message, certificate, pqc): return True
"""
PROTOCOL = """
    from pqv2x.protocols import DENM, Column, Protocol, register_protocol

    @register_protocol
    class Mine(Protocol):
        name = "mine"
"""


def test_a_plugins_setting_is_swept_and_names_only_the_runs_that_use_it(run):
    settings = {"security.scheme": ["ecdsa", "chained"], "plugin.Chained.Signed-Every": ["1", 5]}
    tables = run(CHAINED, settings, jobs=1)
    runs = tables["runs"].set_index("run")
    assert runs["plugin.chained.signed_every"].fillna(0).tolist() == [0, 1, 5]
    signed = (tables["messages"].signature_bytes > 0).groupby(tables["messages"].run).mean()
    assert signed[runs.index].tolist() == pytest.approx([1, 1, 0.2], abs=0.04)


def test_an_experiment_file_sets_a_plugins_key_and_its_default_is_recorded(tmp_path):
    study = tmp_path / "study.toml"
    study.write_text(
        'preset = "free-space"\nseed = 1\nduration = 0.3\ntraffic.vehicles = 2\n'
        'security.scheme = "chained"\n[[case]]\n[[case]]\n[case.plugin.chained]\nsigned_every = 3\n'
    )
    pqv2x.run(study, plugins=CHAINED, out=tmp_path / "out", report=False, progress=False, jobs=1)
    assert [row["plugin.chained.signed_every"] for row in rows(tmp_path / "out")] == ["10", "3"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (
            {"plugin.chained.signed_every": 0},
            "signed_every cannot be 0.*greater than or equal to 1",
        ),
        ({"plugin.chained.signed_every": "ten"}, "cannot be 'ten'"),
        ({"plugin.chained.signedevry": 2}, "'plugin.chained.signed_every'"),
        ({"plugin.chaned.signed_every": 2}, "'chained'.*--plugin"),
        ({"plugin.ecdsa.curve": 2}, "'ecdsa' has no settings"),
        ({"plugin.chained": 2}, "plugin.NAME.KEY"),
        ({"protocol.name": "awarenes"}, "'awareness'"),
        ({"attack.kind": "flod"}, "'flood'"),
    ],
)
def test_a_bad_key_or_value_is_refused_with_its_cause(run, settings, cause):
    with pytest.raises(InputError, match=cause):
        run(CHAINED, {"security.scheme": "chained"} | settings)


def test_a_setting_of_a_plugin_that_no_run_uses_says_so(run, capsys):
    runs = run(CHAINED, {"security.scheme": "ecdsa", "plugin.chained.signed_every": [2, 3]})["runs"]
    assert len(runs) == 1
    assert "plugin.chained.signed_every does nothing" in capsys.readouterr().err


def test_a_changed_data_file_gives_new_runs_and_an_unchanged_one_none(run, plugin, tmp_path):
    path, model = plugin(POLICY), tmp_path / "model.txt"
    settings = {"security.scheme": "adaptive", "security.policy": "learned"}
    with pytest.raises(InputError, match=r"model\.txt"):
        run(path, settings)
    for choice, stored in [("hybrid", 1), ("hybrid", 1), ("tesla", 2)]:
        model.write_text(choice)
        assert set(run(path, settings)["observations"].chosen) == {choice}
        assert len(stored_runs(tmp_path / "results")) == stored
    model.write_text("hybrid")
    ignored = run(path, settings | {"plugin.learned.obey": "false"})
    assert set(ignored["observations"].chosen) == {"tesla"}


def test_a_real_algorithm_is_timed_by_bench_and_priced_by_its_profile(run, plugin, tmp_path):
    path, profile = plugin(ED25519), tmp_path / "unit.toml"
    settings = {
        "security.scheme": "raw",
        "security.signature": "Ed25519",
        "security.backend": "real",
    }
    with pytest.raises(InputError, match=r"no time for Ed25519 sign.*pqv2x bench"):
        run(path, settings)
    done = pqv2x_command("bench", "ed25519", "--plugin", path, "--out", profile, "--iterations", 5)
    assert done.returncode == 0, done.stderr
    tables = run(path, settings | {"device.profile": profile})
    operations = tables["operations"]
    assert tables["runs"]["verified_pdr"].item() > 0.98
    assert set(operations.algorithm) == {"Ed25519"} and operations.host_time.notna().all()
    assert not operations.estimated.any()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (("output_bytes=64", "output_bytes=60"), "signature has 64 B, not the 60 B"),
        (("return False", "return True"), "accepts a signature on another message"),
        (("rng.randbytes", "__import__('os').urandom"), "no run would repeat"),
        (('name="Ed25519"', 'name="falcon 512"'), "'Falcon-512' is a built-in algorithm"),
        ((", implementation=Ed25519", ""), "needs the `source`"),
    ],
)
def test_a_faulty_algorithm_is_refused_before_any_run(run, plugin, fault, cause):
    with pytest.raises(InputError, match=cause):
        run(plugin(ED25519.replace(*fault)), {"security.signature": "Ed25519"})


def test_bench_refuses_an_algorithm_that_has_no_code():
    done = pqv2x_command("bench", "HAETAE-120", "--plugin", CHAINED.with_name("haetae.py"))
    assert done.returncode == 2 and "no code to time" in done.stderr


def test_a_scheme_that_charges_no_time_is_warned_of_unless_the_device_is_ideal(run, plugin):
    settings = {"security.scheme": "free", "device.profile": ["default", "ideal"]}
    timed, ideal = run(plugin(UNMETERED), settings, jobs=1)["runs"]["warnings"]
    assert "free charged no time for signing" in timed and "no time for verifying" in timed
    assert "charged no time" not in ideal


def test_a_scheme_cannot_confirm_a_message_twice(run, plugin):
    twice = (
        UNMETERED
        + """
        confirms_late = True
        def after_accept(self, reception, done_ns, confirm):
            confirm(reception.receivers, done_ns)
            confirm(reception.receivers, done_ns)
    """
    )
    with pytest.raises(RunError, match="has confirmed it already"):
        run(plugin(twice), {"security.scheme": "free"})


@pytest.mark.parametrize(
    ("line", "error", "cause"),
    [
        ('columns = [Column("pdr", float, "")]', InputError, "'pdr' cannot be a column"),
        ('name = "alert"', InputError, "'alert' is a built-in protocol"),
        ('def results(self): return {"pdr": 1}', RunError, "'pdr', which is not in its `columns`"),
        ("def joined(self, station): self.host.at(0, station, print)", RunError, "which is past"),
        ("def results(self): return [1]", RunError, "protocol mine: results must return"),
        ("def joined(self, n): self.host.at(0.5, n, print)", RunError, "in Mine.joined, mine.py"),
        *(
            (
                f"def joined(self, n): self.host.{send}(n, DENM, {body})",
                RunError,
                r"must be a list of \(Purpose, bytes\).*in Mine.joined, mine.py",
            )
            for send, body in [("send", None), ("send", b"text"), ("send_unsecured", [(9, b"")])]
        ),
        (
            "def joined(self, n): self.host.at(self.host.now_ns, n, lambda: self.joined(n))",
            RunError,
            "Time cannot advance.*Mine.joined",
        ),
    ],
)
def test_a_faulty_protocol_is_named(run, plugin, line, error, cause):
    with pytest.raises(error, match=cause):
        run(plugin(f"{PROTOCOL}        {line}\n"), {"protocol.name": "mine"})


def test_an_installed_plugin_needs_no_option(tmp_path):
    (tmp_path / "my_chain.py").write_text(CHAINED.read_text())
    (info := tmp_path / "my_chain-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: my-chain\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[pqv2x.plugins]\nchain = my_chain\n")
    keys = "security.scheme=chained plugin.chained.signed_every=2 traffic.vehicles=2 duration=1"
    options = [part for key in keys.split() for part in ("--set", key)]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    out = tmp_path / "out"
    done = pqv2x_command(
        "run", "free-space", *options, "--no-report", "--out", out, env=environment
    )
    assert done.returncode == 0, done.stderr
    assert rows(out)[0]["plugin.chained.signed_every"] == "2"


@pytest.mark.parametrize(
    "line",
    [
        'def verify(self, message, certificate, pqc): return False, "a reason"',
        "def verify(self, message, certificate, pqc): return 1",
        "def verify(self, message, certificate, pqc): pass",
        'def verify_at(self, reception): return "no"',
        "def verify_at(self, reception): return [True] * 99",
        "def verify_at(self, reception): return reception.receivers",
        'def sign(self, identity, draft): return b"tag"',
        'def sign(self, identity, draft): return [(Purpose.SIGNATURE, "tag")]',
        'def issue(self, fields, rng): return b""',
        'def set_up(self, rng): return {"ca": b"a key"}',
        "def wait_for_slot_ns(self, identity, type, clock_ns): return 0.01",
    ],
)
def test_a_scheme_that_returns_the_wrong_type_is_named_with_its_method(run, plugin, line):
    method = line.split()[1].partition("(")[0]
    with pytest.raises(RunError, match=f"scheme free: {method} must return"):
        run(plugin(f"{UNMETERED}        {line}\n"), {"security.scheme": "free"})


def test_an_algorithm_that_returns_the_wrong_type_is_named_with_its_method(run, plugin):
    source = ED25519.replace("return False", 'return False, "wrong"')
    with pytest.raises((InputError, RunError), match="algorithm Ed25519: verify must return"):
        run(plugin(source), {"security.signature": "Ed25519"})


def test_a_congestion_control_is_swept_with_its_settings_and_checked(run, plugin):
    source = """
    from pqv2x.plugins import PluginSettings, with_settings
    from pqv2x.protocols import CongestionControl, register_congestion_control

    class Own(PluginSettings):
        gap_ms: int = 200

    @register_congestion_control
    @with_settings(Own)
    class Fixed(CongestionControl):
        name = "fixed"
        def measure(self, load): pass
        def gap_ns(self, airtime_ns): return self.options.gap_ms * 10**6
    """
    settings = {"radio.congestion_control": "Fixed", "plugin.fixed.gap_ms": [125, 250]}
    runs = run(plugin(source), settings, jobs=1)["runs"]
    assert runs["message_rate"].tolist() == pytest.approx([8, 4], abs=0.5)
    assert runs["not_withheld_share"].tolist() == [1, 1]
    settings["plugin.fixed.gap_ms"] = 4000
    (silenced,) = run(plugin(source), settings | {"duration": 9})["runs"].itertuples()
    assert silenced.judged_verified_pdr < 0.5 < silenced.verified_pdr
    with pytest.raises(RunError, match="congestion control fixed: gap_ns must return"):
        run(plugin(source.replace("10**6", "1e6")), settings, jobs=1)
