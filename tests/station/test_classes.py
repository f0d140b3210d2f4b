"""Fleets of several classes, and devices with separate hardware for signing and verifying."""

import pqv2x
import pytest
from fleet_support import highway
from pqv2x import InputError
from pqv2x.analysis.study import Study
from pqv2x.device import load_profile
from pqv2x.experiment.compare.grid import lay_out
from pqv2x.experiment.matrix import from_assignments
from pqv2x.experiment.plan import make_plan
from pqv2x.experiment.sources import open_experiment
from pqv2x.report.chapters import delivery
from pqv2x.seam import Joined
from pqv2x.service.simulation import Simulation

MODELLED = {"backend": "modelled", "encoding": "etsi"}
UNIT = """
format = 1
name = "unit"
[costs."SHA-256"]
hash = {{ mean_us = 3 }}
[costs."ECDSA-P256"]
sign = {{ mean_us = 50000, {} = true }}
verify = {{ mean_us = 500, accelerated = true }}
"""


def mixed(*fleet, vehicles=12, security=(), **settings):
    security = MODELLED | dict(security)
    return highway("ecdsa", vehicles, security=security, fleet=fleet, **settings)


def by_class(outcome, column):
    return outcome["classes"].set_index(["sender", "receiver"])[column]


def by_sender(outcome, table):
    names = outcome["stations"].set_index("station")["vehicle_class"]
    return outcome[table].assign(vehicle_class=outcome[table]["station"].map(names))


@pytest.mark.parametrize("scheme", ["ecdsa", "stride"])
def test_a_fleet_of_one_class_is_the_same_run_without_a_fleet(scheme):
    rsu = [{"x": 100, "y": 20}]
    plain = highway(scheme, security=MODELLED, device={"profile": "cortex-a53"}, rsu=rsu)
    fleet = mixed({"scheme": scheme, "device": "cortex-a53"}, vehicles=6, rsu=rsu)
    assert fleet.summary == plain.summary
    assert fleet["classes"].empty


def test_the_pqc_share_is_a_fleet_of_two_classes_in_either_order():
    share = highway("hybrid", 12, security=MODELLED | {"pqc_share": 0.4})
    fleet = mixed({"scheme": "ecdsa"}, {"scheme": "hybrid", "share": 0.4})
    assert fleet.summary == share.summary
    old_of_new = by_class(fleet, "tracked_share")["hybrid", "ecdsa"]
    assert by_class(share, "tracked_share")["pqc", "legacy"] == old_of_new > 0.9


def test_each_class_hears_what_it_can_verify_and_the_classes_add_up_to_the_run():
    outcome = mixed(
        {"scheme": "stride-hybrid", "share": 0.3},
        {"scheme": "pqc", "share": 0.3},
        {"scheme": "ecdsa"},
        duration=3,
        protocol={"braking_rate": 5},
    )
    tracked, safe = (by_class(outcome, f"tracked_share{end}") for end in ("", "_quantum_safe"))
    assert tracked["pqc", "ecdsa"] == 0
    assert tracked.drop(("pqc", "ecdsa")).min() > 0.9
    is_new = [("ecdsa" not in pair) for pair in safe.index]
    assert list(safe > 0.8) == list(safe > 0) == is_new
    rows = outcome["classes"]
    for weight, columns in {
        "pair_time": ("tracked_share", "tracked_share_quantum_safe"),
        "warnings": ("warned_share", "warned_share_quantum_safe"),
        "offered": ("verified_pdr", "confirmed_pdr"),
    }.items():
        for column in columns:
            mean = (rows[column] * rows[weight]).sum() / rows[weight].sum()
            assert mean == pytest.approx(outcome[column]), column


def test_two_schemes_that_send_key_frames_both_hear_theirs():
    outcome = mixed(
        {"scheme": "anchor", "share": 0.5}, {"scheme": "tesla"}, protocol={"rate": 2}, duration=8
    )
    assert by_class(outcome, "confirmed_pdr").min() > 0.3


def test_a_fleet_claims_what_its_weakest_class_does():
    outcome = mixed({"scheme": "pqc", "share": 0.5}, {"scheme": "partially-hybrid"}, duration=1)
    assert outcome["quantum_claim"] == "certificates"


@pytest.mark.parametrize("accept_legacy", [True, False])
def test_a_quantum_attacker_poses_as_a_legacy_car_while_those_are_accepted(accept_legacy):
    outcome = mixed(
        {"scheme": "hybrid", "share": 0.5},
        {"scheme": "ecdsa"},
        security={"accept_legacy": accept_legacy},
        attack={"kind": "quantum", "rate": 37},  # out of step with the cars, so that it hears all
        output={"trace": True},
    )
    forged = outcome["messages"].query("not honest")["message"]
    accepted = outcome["receptions"].query("outcome == 'accepted' and message in @forged")
    names = outcome["stations"].set_index("station")["vehicle_class"]
    fooled = set(accepted["receiver"].map(names))
    assert len(forged) and fooled == ({"ecdsa", "hybrid"} if accept_legacy else {"ecdsa"})
    assert outcome["quantum_claim"] == ("nothing" if accept_legacy else "accepted")
    assert (by_class(outcome, "tracked_share")["ecdsa", "hybrid"] > 0) == accept_legacy


def test_a_class_has_its_own_rules_for_sending_certificates():
    outcome = mixed(
        {"name": "always", "share": 0.3, "certificate_interval": 0},
        {"name": "greets", "share": 0.3, "certificate_on_new_neighbour": True},
        {"name": "quiet"},
        security={"certificate_interval": 3600, "certificate_requests": False},
    )
    messages = by_sender(outcome, "messages")
    sent = messages[messages["certificate_bytes"] > 8].groupby(["vehicle_class", "station"]).size()
    assert sent["always"].min() > 15
    assert 1 < sent["greets"].mean() < 4
    assert set(sent["quiet"]) == {1}


def test_each_class_pays_its_own_device_and_only_its_estimates_are_named():
    outcome = mixed(
        {"name": "new", "scheme": "hybrid", "share": 0.5, "device": "default"},
        {"name": "old", "scheme": "ecdsa", "device": "cortex-a53"},
        output={"trace": True},
    )
    names = outcome["stations"].set_index("station")["vehicle_class"]
    heard = outcome["receptions"].query("outcome == 'accepted'")
    heard = heard[heard["sender"].map(names) == "old"]
    check_s = (heard["done"] - heard["time"]).groupby(heard["receiver"].map(names)).median()
    for name, device in {"new": "default", "old": "cortex-a53"}.items():
        cost = load_profile(device).cost("ECDSA-P256", "verify")
        assert check_s[name] == pytest.approx(cost.mean_s, rel=0.1)
    assert load_profile("cortex-a53").cost("Falcon-512", "verify").estimated
    assert "Falcon" not in outcome["estimated_costs"]


def test_signing_on_an_hsm_holds_up_no_check(tmp_path):
    waits_s = {}
    for unit in ("accelerated", "hsm"):
        (path := tmp_path / f"{unit}.toml").write_text(UNIT.format(unit))
        outcome = mixed(vehicles=6, device={"profile": str(path)}, output={"trace": True})
        heard = outcome["receptions"].query("outcome == 'accepted'")
        waits_s[unit] = (heard["done"] - heard["time"]).max()
        assert outcome["processor_load"] == 0
    assert waits_s["hsm"] < 0.005 and waits_s["accelerated"] > 0.02
    assert (heard["signed"] - heard["made"]).max() == pytest.approx(0.05)


def test_a_file_gives_the_fleet_and_its_results_name_no_path(tmp_path):
    (tmp_path / "unit.toml").write_text(UNIT.format("hsm"))
    (tmp_path / "fleet.toml").write_text(
        'preset = "free-space"\nduration = 1\ntraffic.vehicles = 10\ntraffic.length = 200\n'
        'security.backend = "modelled"\n'
        '[[fleet]]\nname = "old"\nscheme = "ECDSA"\ndevice = "unit.toml"\n'
        '[[fleet]]\nname = "new"\nscheme = "Hybrid"\nshare = 0.5\n'
    )
    folder = pqv2x.run(tmp_path / "fleet.toml", out=tmp_path / "out", report=False, progress=False)
    (run,) = pqv2x.load(folder, [])["runs"].to_dict("records")
    assert (run["fleet.device"], run["fleet.share"]) == ("unit.toml", 0.5)
    assert (run["security.scheme"], run["security.pqc_share"]) == ("hybrid", 0.5)
    (shown,) = delivery.classes(Study.read(folder))
    assert set(shown.data["sender"]) == set(shown.data["receiver"]) == {"old", "new"}
    assert "50% ecdsa on unit.toml + 50% hybrid on default" in shown.data["scheme"][0]
    for name in ("runs.csv", "manifest.json"):
        assert str(tmp_path) not in (folder / name).read_text()


@pytest.mark.parametrize(
    ("assignments", "cause"),
    [
        ("fleet.share=0.3 fleet.1.share=0.6", "add up to 0.9"),
        ("fleet.share=0.7 fleet.1.share=0.6 fleet.2.name=rest", "add up to 1.3"),
        ("fleet.scheme=pqc fleet.1.scheme=ecdsa", "Only one class"),
        ("fleet.share=0.5 fleet.name=a fleet.1.name=a", "named 'a'"),
        ("fleet.scheme=strde", "stride"),
        ("fleet.device=cohda", "cohda-mk6c"),
        ("fleet.scheme=pqc fleet.legacy=true", "cannot send pqc"),
        ("fleet.legacy=true", "Every class"),
        ("fleet.share=0.5 fleet.1.scheme=raw", "cannot mix raw"),
        ("fleet.share=0.5 fleet.scheme=adaptive fleet.1.scheme=pqc", "Beside adaptive"),
        ("fleet.scheme=pqc security.pqc_share=0.5", "security.pqc_share"),
        ("fleet.scheme=pqc security.scheme=stride", "No vehicle would use security.scheme"),
        ("fleet.8.share=0.1", "limit of 8"),
    ],
)
def test_a_fleet_that_cannot_run_is_refused(assignments, cause):
    with pytest.raises(InputError, match=cause):
        make_plan(open_experiment("europe").with_settings(from_assignments(assignments.split())))


def test_the_service_gets_a_class_its_device_and_opens_no_file(tmp_path):
    (path := tmp_path / "unit.toml").write_text(UNIT.format("hsm"))
    given = from_assignments(["fleet.share=0", f"fleet.1.device={path}", "duration=1"])
    (job,) = make_plan(open_experiment("free-space").with_settings(given)).jobs
    profile = job.profile.model_dump_json()
    with pytest.raises(InputError, match="built-in device profile"):
        Simulation(job.settings.model_dump_json(), profile)
    service = Simulation(job.portable_settings.model_dump_json(), profile)
    service.advance(0, [Joined(0, 0, "car", False, 0, 0)], 0)
    service.advance(job.settings.duration_ns, [], 0)
    operations = service.finish(job.settings.duration_ns)["tables"]["operations"]
    assert {row[4] for row in operations if row[2] == "sign"} == {0.05}


def test_a_fleet_is_compared_with_ecdsa_on_the_same_devices_and_named_by_its_share():
    given = "fleet.share=0.3 fleet.scheme=hybrid fleet.1.scheme=ecdsa fleet.1.device=cortex-a53"
    experiment = open_experiment("free-space").with_settings(
        from_assignments([*given.split(), "traffic.vehicles=10"])
    )
    (_, entry), _ = lay_out(experiment, {}, 1, ())
    todays = [(each.scheme, each.device) for each in entry.pair.baseline.settings.fleet]
    assert todays == [("ecdsa", "default"), ("ecdsa", "cortex-a53")]
    assert "security.pqc_share" in entry.design.named_by and not entry.design.quantum_safe
