"""The four example plugins."""

from pathlib import Path

import pandas as pd
import pqv2x
import pytest
from pqv2x.engines import engine
from pqv2x.settings import RunSettings

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
CHAINED = {"security.scheme": "chained", "security.certificate_interval": 0}
HALF_LOST = {"radio.frame_error_curve": "0:0.5 200:0.5"}
REVOCATION = {"protocol.name": "revocation", "security.scheme": "ecdsa"}
HAETAE = {"security.scheme": "pqc", "security.signature": "haetae 120", "security.backend": "real"}
ATTACK = {"security.scheme": "ecdsa", "attack.kind": "false-certificates"}


def test_chained_verifies_nearly_all_without_loss(run):
    tables = run(EXAMPLES / "chained.py", CHAINED | {"security.backend": "real"})
    assert tables["runs"]["verified_pdr"].item() > 0.98
    assert (tables["messages"].signature_bytes > 0).mean() == pytest.approx(0.1, abs=0.04)


def test_chained_verifies_a_tenth_when_half_of_all_frames_are_lost(run):
    # The nth message of ten needs all n to arrive: (1/2 + 1/4 + ... + 1/1024) / 10. Here a signed
    # message fits one frame. There are 1,680 chains, so the standard error is 0.0035.
    settings = {"traffic.vehicles": 8, "duration": 31.25, "security.fragment_bytes": 4000}
    (result,) = run(EXAMPLES / "chained.py", CHAINED | HALF_LOST | settings)["runs"].itertuples()
    assert result.pdr == pytest.approx(0.5, abs=0.02)
    assert result.verified_pdr == pytest.approx(0.0999, abs=0.012)


def test_the_trace_says_why_chained_rejected_a_message(run):
    tables = run(EXAMPLES / "chained.py", CHAINED | HALF_LOST | {"output.trace": True})
    heard, sent = tables["receptions"], tables["messages"].sort_values("message")
    before = dict(zip(sent.message, sent.groupby("station").message.shift(), strict=True))
    accepted = set(heard.query("outcome == 'accepted'")[["message", "receiver"]].itertuples(False))
    links = heard[heard.message.isin(sent.query("signature_bytes == 0").message)]
    assert set(links.outcome) == {"accepted", "rejected"}
    for link in links.itertuples():
        follows = (before[link.message], link.receiver) in accepted
        assert follows == (link.outcome == "accepted")
        assert follows or link.reason == "the receiver did not accept the message before"


def test_a_long_revocation_list_reaches_fewer_vehicles_and_the_report_shows_it(run, tmp_path):
    lossy = {"radio.frame_error_curve": "0:0.2 200:0.2", "plugin.revocation.entries": [10, 8000]}
    tables = run(EXAMPLES / "revocation_list.py", REVOCATION | lossy, report=True, jobs=1)
    short, long = pd.read_csv(tmp_path / "results/runs.csv")["list_holders"]
    assert (short >= 0.75, long) == (True, 0)
    senders = tables["messages"].merge(tables["stations"], on=["run", "station"])
    assert set(zip(senders.kind, senders.role, strict=True)) == {("crl", "rsu"), ("cam", "vehicle")}
    page = (tmp_path / "results/report.html").read_text()
    assert "list_holders: share of vehicles that accepted the list" in page
    assert "plugin.revocation.entries=8000" in page


def test_the_revocation_list_revokes_an_insider_and_nobody_else(run):
    settings = REVOCATION | {"attack.kind": "insider", "output.trace": True}
    tables = run(EXAMPLES / "revocation_list.py", settings)
    roles = tables["stations"].set_index("station").role
    revoked = tables["receptions"].query("outcome == 'revoked'")
    assert set(revoked.sender.map(roles)) == {"attacker"} and revoked.receiver.nunique() == 4
    assert tables["runs"]["revoked_receptions"].item() == len(revoked)


def test_false_certificates_are_never_accepted_and_cost_a_check_each(run):
    settings = ATTACK | {"plugin.false-certificates.burst": 5, "output.trace": True}
    tables = run(EXAMPLES / "false_certificates.py", settings)
    (result,) = tables["runs"].itertuples()
    assert result.forgeries_received > 500 and result.forgeries_accepted == 0
    checks = tables["operations"].query("operation == 'verify'").times_charged.sum()
    assert checks == len(tables["receptions"]) + 4 * 3  # and each honest certificate, once


def test_an_algorithm_from_a_table_has_its_sizes_and_times_and_is_marked(run, tmp_path):
    tables = run(EXAMPLES / "haetae.py", HAETAE, report=True)
    assert set(tables["messages"].signature_bytes) == {1463}
    signing = tables["operations"].query("operation == 'sign'")
    assert signing.charged_time.mean() == pytest.approx(6_253_166 / 3e9, rel=1e-4)
    assert signing.estimated.all() and signing.host_time.isna().all()
    assert tables["runs"]["modelled_algorithms"].item() == "HAETAE-120"
    assert "pqc HAETAE-120†" in (tmp_path / "results/report.html").read_text()


@pytest.mark.parametrize("name", ["veins", "inet"])
@pytest.mark.parametrize(
    ("example", "settings", "column"),
    [
        ("chained.py", CHAINED | {"plugin.chained.signed_every": 3}, "verified_pdr"),
        ("revocation_list.py", REVOCATION, "list_holders"),
        ("false_certificates.py", ATTACK | {"attack.rate": 2}, "forgeries_received"),
        ("haetae.py", HAETAE, "verified_pdr"),
    ],
)
def test_each_runs_on_omnetpp_with_a_trace(run, name, example, settings, column):
    try:
        engine(name).check(RunSettings())
    except pqv2x.InputError as missing:
        pytest.skip(str(missing))
    settings = settings | {"radio.preset": "veins", "output.trace": True}
    tables = run(EXAMPLES / example, settings, engine=name)
    assert tables["runs"][column].item() > 0.7
    assert set() < set(tables["receptions"].message) <= set(tables["messages"].message)


@pytest.mark.parametrize("preset", ["europe", "us"])
@pytest.mark.parametrize(
    ("example", "scheme"), [("compact_ca", "compact-ca"), ("chained", "chained")]
)
def test_the_schemes_run_unedited_in_both_deployments(tmp_path, preset, example, scheme):
    settings = {"security.scheme": scheme, "security.signature": "Falcon-512", "seed": 1}
    settings |= {"traffic.vehicles": 3, "traffic.length": 300, "duration": 4, "verdict.warmup": 2}
    settings |= {"security.backend": "real", "output.trace": True, "attack.kind": ["none", "mint"]}
    options = {"plugins": [EXAMPLES / f"{example}.py"], "report": False, "progress": False}
    tables = pqv2x.load(pqv2x.run(preset, settings, out=tmp_path, jobs=1, **options))
    quiet, attacked = tables["runs"].itertuples()
    heard = tables["receptions"].query(f"run == {quiet.run!r} and made > 2")
    # Two cars that send at once miss each other, which costs `chained` up to nine messages.
    assert (heard.outcome == "accepted").mean() > (0.6 if scheme == "chained" else 0.9)
    assert (attacked.forgeries_received > 10, attacked.forgeries_accepted) == (True, 0)


@pytest.mark.parametrize("scheme", ["tesla", "anchor"])
def test_a_list_that_is_confirmed_late_is_heard_and_stays_out_of_delivery(run, scheme):
    settings = REVOCATION | {"security.scheme": scheme, "plugin.revocation.period": 0.1}
    tables = run(EXAMPLES / "revocation_list.py", settings)
    assert tables["runs"]["list_holders"].item() == 1
    assert 0 < tables["delivery"].confirmed.sum() <= tables["delivery"].received.sum()
