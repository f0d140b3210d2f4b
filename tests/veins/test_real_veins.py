"""Short runs on the user's own OMNeT++ and Veins."""

import os
import re
import subprocess

import pandas as pd
import pqv2x
import psutil
import pytest
from legacy_receiver import frames_of
from pqv2x.engines.veins.installation import PREFIX_VARIABLE, require_installation
from pqv2x.engines.veins.model import compiled_model
from sumo_samples import write_scenario
from veins_support import (
    PQV2X,
    eventually,
    is_running,
    listeners_during,
    needs_veins,
    nix_prefix,
    project_command,
    recorded_by_omnetpp,
    run_project,
    serving,
)

pytestmark = needs_veins

BEACONS = {"protocol.name": "awareness", "security.scheme": "none", "radio.preset": "veins"}


@pytest.fixture(scope="module")
def service():
    with serving() as (_, address):
        yield address


def run(folder, experiment, settings=None, engine="veins", **options):
    quiet = {"jobs": 1, "report": False, "progress": False}
    return pqv2x.load(pqv2x.run(experiment, settings, engine=engine, out=folder, **quiet | options))


def on_both(folder, experiment, settings, service):
    embedded = run(folder / "embedded", experiment, settings, engine="embedded")
    return run(folder / "veins", experiment, settings, service=service), embedded


def assert_same_traffic(veins, embedded):
    for table, columns in [
        ("stations", ["name", "joined", "left"]),
        ("samples", ["time", "x", "y"]),
    ]:
        pd.testing.assert_frame_equal(veins[table][columns], embedded[table][columns], atol=1e-6)


def test_an_alert_changes_the_same_lanes_on_both_engines(tmp_path, service):
    veins, embedded = on_both(tmp_path, "rural", {"duration": 35}, service)
    for column in ("frames_sent", "alerts_accepted", "alerts_rejected", "lane_changes"):
        assert veins["runs"][column][0] == embedded["runs"][column][0] > 0
    assert_same_traffic(veins, embedded)
    assert veins["runs"].latency[0] == pytest.approx(embedded["runs"].latency[0], rel=0.03)
    assert {name: list(table) for name, table in veins.items()} == {
        name: list(table) for name, table in embedded.items()
    }


def test_scavetool_reads_the_summary_and_the_channel_over_time(tmp_path, service):
    settings = BEACONS | {"traffic.vehicles": 10, "duration": 3, "verdict.warmup": 0}
    row = run(tmp_path, "free-space", settings, service=service)["runs"].iloc[0]
    scalars, vectors = recorded_by_omnetpp(tmp_path / "runs" / row.run / "simulator")
    for column in ("frames_sent", "frames_received", "pdr", "cbr"):
        assert scalars[column] == pytest.approx(row[column])
    assert vectors["stations"] == [0] + [10] * 29  # SUMO's first step brings them
    assert sum(vectors["frames_received"]) == pytest.approx(row.frames_received, abs=10)
    assert sum(vectors["cbr"]) / 29 == pytest.approx(row.cbr)


def test_handshakes_in_town_agree_after_a_warm_up(tmp_path, service):
    settings = {"protocol.name": "key-exchange", "traffic.begin": 60, "duration": 20}
    veins, embedded = on_both(tmp_path, "urban", settings, service)
    assert_same_traffic(veins, embedded)
    ours, theirs = veins["runs"].iloc[0], embedded["runs"].iloc[0]
    assert ours.obstacles > 0 and ours.handshakes_completed > 5
    assert ours.handshakes_completed == pytest.approx(theirs.handshakes_completed, abs=2)


def test_parking_teleports_cyclists_and_a_far_rsu_are_handled_alike(tmp_path, service):
    park = '<stop edge="in" endPos="{}" duration="99" parking="true"/></vehicle>'
    demand = (
        f'<vehicle id="cyclist" type="bike" route="r" depart="0">{park.format(10)}'
        f'<vehicle id="parker" route="r" depart="0" departPos="30">{park.format(60)}'
        '<vehicle id="wreck" route="r" depart="0" departPos="150">'
        '<stop edge="in" endPos="150" duration="99"/></vehicle>'
        '<vehicle id="stuck" route="r" depart="10" arrivalEdge="1"/>'
    )
    config = write_scenario(tmp_path / "in", demand, time_to_teleport=5)
    settings = {"duration": 70, "protocol.rate": 1, "traffic.radios": "motorised"}
    settings |= {"rsu": [{"x": -200, "y": -90}], "attack.kind": "replay", "attack.rate": 1}
    veins, embedded = on_both(tmp_path, config, settings, service)
    assert_same_traffic(veins, embedded)
    names = veins["stations"].name.tolist()
    assert names.count("stuck") == 2 and "cyclist" not in names
    ours, theirs = veins["runs"].iloc[0], embedded["runs"].iloc[0]
    assert ours.frames_sent == theirs.frames_sent
    assert ours.frames_received == pytest.approx(theirs.frames_received, rel=0.02)


def test_secured_awareness_agrees_by_distance_and_in_latency(tmp_path, service):
    veins, embedded = on_both(
        tmp_path, "free-space", {"traffic.vehicles": 30, "duration": 3}, service
    )
    ours, theirs = (
        tables["delivery"]
        .groupby(lambda row, t=tables: t["delivery"].distance[row] // 250)
        .sum(numeric_only=True)
        for tables in (veins, embedded)
    )
    assert ours.offered.tolist() == theirs.offered.tolist()
    assert (abs(ours.received - theirs.received) / ours.offered).max() < 0.03
    for column in ("cbr", "verified_pdr", "latency"):
        assert veins["runs"][column][0] == pytest.approx(embedded["runs"][column][0], rel=0.05)


@pytest.mark.parametrize("queue_frames", [64, 2])
def test_plain_beacons_end_the_same_whether_or_not_the_fleet_runs_ahead(
    queue_frames, tmp_path, service
):
    settings = BEACONS | {"traffic.vehicles": 15, "traffic.length": 500, "duration": 2}
    settings |= {"protocol.payload": 3000, "protocol.rate": 20, "radio.queue_frames": queue_frames}
    ahead = run(tmp_path / "ahead", "free-space", settings, service=service)
    # An accident makes the fleet listen to every frame, even one that never happens.
    late = {"accident": [{"time": 1, "vehicle": "nobody"}]}
    in_step = run(tmp_path / "in step", "free-space", settings | late, service=service)
    assert ahead["runs"].frames_received[0] > 0
    for table in ("messages", "delivery", "latencies"):
        pd.testing.assert_frame_equal(*(t[table].drop(columns="run") for t in (ahead, in_step)))


def test_seeds_repeat_in_parallel_behind_a_prefix_like_opp_env(tmp_path, service, monkeypatch):
    settings = BEACONS | {"traffic.vehicles": 10, "duration": 1}
    settings |= {"radio.path_loss": "two-ray", "radio.fading": "nakagami-capped"}
    first = run(tmp_path / "first", "free-space", settings | {"seed": [1, 2]}, service=service)[
        "runs"
    ]
    found = require_installation()
    if PREFIX_VARIABLE not in os.environ:
        kept = {"PATH": f"{found.omnetpp_root}/bin:{os.defpath}", "VEINS_ROOT": found.veins_root}
        monkeypatch.setenv(PREFIX_VARIABLE, nix_prefix(tmp_path, **kept))
        for name in ("VEINS_ROOT", "PQV2X_VEINS", "PQV2X_OMNETPP"):
            monkeypatch.delenv(name, raising=False)
    again = run(tmp_path / "a b's $folder", "free-space", settings | {"seed": [1, 2]}, jobs=2)[
        "runs"
    ]
    assert again.fingerprint.tolist() == first.fingerprint.tolist()
    assert first.fingerprint[0] != first.fingerprint[1]


@pytest.mark.parametrize(
    ("victim", "named"),
    [
        ("pqv2x.service.private", "The pqv2x service died"),
        ("multiprocessing.forkserver", "): The pqv2x service at"),  # the last is the session
        ("opp_run_release", "OMNeT++ died"),
        ("--remote-port", "SUMO died"),
    ],
)
def test_a_death_ends_the_rest_and_is_named(victim, named, tmp_path):
    compiled_model(require_installation())
    command = [PQV2X, "run", "free-space", "--engine=veins", "--set=duration=600", "--no-report"]
    with subprocess.Popen(
        [*command, "--out", tmp_path], stderr=subprocess.PIPE, text=True
    ) as runner:
        try:
            eventually(
                lambda: any("** Event #" in f.read_text() for f in tmp_path.rglob("omnetpp.log"))
            )
            family = psutil.Process(runner.pid).children(recursive=True)
            [child for child in family if victim in " ".join(child.cmdline())][-1].kill()
            said = runner.communicate(timeout=15)[1]
        finally:
            runner.kill()
    assert runner.returncode == 1 and named in said
    eventually(lambda: not any(map(is_running, family)), seconds=5)
    assert pqv2x.load(tmp_path)["runs"].empty


def test_no_process_of_a_run_listens_beyond_loopback(tmp_path, monkeypatch):
    found = require_installation()
    monkeypatch.setenv("PQV2X_OMNETPP", found.omnetpp_root)
    monkeypatch.setenv("PQV2X_VEINS", found.veins_root)
    # SUMO stops listening once OMNeT++ connects, so delay that until the port has been seen.
    monkeypatch.setenv(PREFIX_VARIABLE, """sh -c 'sleep 2; exec "$@"' sh""")
    command = [PQV2X, "run", "free-space", "--engine=veins", "--no-report", "--out", tmp_path]
    seen = listeners_during([*command, "--set=duration=1", "--set=traffic.vehicles=4"])
    assert ("sumo", "127.0.0.1") in seen
    assert {address for _, address in seen} == {"127.0.0.1"}


def test_the_projects_own_sumo_listens_on_loopback_only(tmp_path, service):
    seen = listeners_during(project_command("Rural", tmp_path, f'--*.bridge.service="{service}"'))
    assert ("sumo", "127.0.0.1") in seen
    assert {address for _, address in seen} == {"127.0.0.1"}


def project_scalars(config, folder, *options):
    """Each scalar, summed over modules."""
    run_project(config, folder, *options)
    (scalars,) = folder.glob("*.sca")
    rows = re.findall(r"^scalar \S+ (\S+) (\S+)$", scalars.read_text(), re.MULTILINE)
    return pd.DataFrame(rows).astype({1: float}).groupby(0)[1].sum()


@pytest.mark.parametrize("config", ["Rural", "Urban"])
def test_the_projects_own_configurations_run(config, tmp_path, service):
    scalars = project_scalars(config, tmp_path, f'--*.bridge.service="{service}"')
    assert scalars.alerts_accepted > 0 and scalars.lane_changes > 0
    assert scalars.frames_sent == scalars.SentPackets


def test_the_example_verifies_beacons_and_rejects_altered_ones(tmp_path, service):
    scalars = project_scalars("SignedBeacons", tmp_path, f'--**.appl.service="{service}"')
    assert scalars.verified + scalars.rejected == scalars.ReceivedBroadcasts > 100
    assert 0.03 < scalars.rejected / scalars.ReceivedBroadcasts < 0.2


def test_a_capture_comes_back_from_the_service_with_the_same_messages(tmp_path, service):
    settings = {"traffic.vehicles": 3, "traffic.length": 200, "duration": 1, "output.pcap": True}
    settings |= {"security.scheme": "hybrid", "security.signature": "Falcon-512"}
    settings |= {"security.certificate_delivery": "whole"}  # so that messages are split
    veins, _ = on_both(tmp_path, "free-space", settings | {"security.encoding": "etsi"}, service)
    ours, theirs = (next((tmp_path / name / "runs").iterdir()) for name in ("embedded", "veins"))
    frames = [sorted(frames_of((run / "air.pcapng").read_bytes())) for run in (ours, theirs)]
    assert frames[0] == frames[1]
    assert len(frames[1]) == veins["runs"].frames_sent[0] > 40
    assert (theirs / "pki/aa.oer").read_bytes() == (ours / "pki/aa.oer").read_bytes()
