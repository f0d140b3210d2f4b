"""Short runs on the user's own INET."""

import shutil
import subprocess

import pqv2x
import pytest
from pqv2x.bundled import SUMO_SCENARIOS
from pqv2x.engines.inet import INET
from pqv2x.engines.veins.installation import require_installation
from pqv2x.engines.veins.model import compiled_model
from pqv2x.traffic import sumo_binary
from sumo_samples import write_scenario
from veins_support import needs_inet, recorded_by_omnetpp, serving

pytestmark = needs_inet

KEMS = ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"]
SIGNATURES = ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87", "Falcon-512", "Falcon-1024"]
EARLY_ACCIDENT = {"duration": 14, "accident": [{"time": 11}]}
BEACONS = {"protocol.name": "awareness", "security.scheme": "none", "radio.preset": "veins"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with serving() as (_, address):

        def run(experiment, settings, engine="inet"):
            options = {"jobs": 1, "report": False, "progress": False}
            options |= {} if engine == "embedded" else {"service": address}
            out = tmp_path_factory.mktemp(engine)
            return pqv2x.load(pqv2x.run(experiment, settings, engine=engine, out=out, **options))

        yield run


def test_every_kem_agrees_keys_and_only_the_largest_is_fragmented(run):
    replies = {"protocol.reply": "random", "protocol.reply_window": 0.01}
    settings = EARLY_ACCIDENT | replies | {"protocol.name": "key-exchange", "security.kem": KEMS}
    tables = run("rural", settings | {"security.scheme": "none"})
    runs = tables["runs"].set_index("run")
    assert runs.handshakes_completed.tolist() == [6] * 3
    assert runs.alerts_accepted.tolist() == [2] * 3
    ciphertexts = tables["messages"].query("kind == 'kem-ct'")
    frames = ciphertexts.groupby(ciphertexts.run.map(runs["security.kem"])).frames.agg(set)
    assert frames.to_dict() == {"ML-KEM-512": {1}, "ML-KEM-768": {1}, "ML-KEM-1024": {2}}
    assert set(ciphertexts.header_bytes) == {10}  # no fragment header of the fleet's


def test_scavetool_reads_the_summary_and_the_channel_over_time(tmp_path):
    settings = {"traffic.vehicles": 4, "duration": 1, "verdict.warmup": 0}
    pqv2x.run("free-space", settings, engine="inet", out=tmp_path, report=False, progress=False)
    row = pqv2x.load(tmp_path)["runs"].iloc[0]
    scalars, vectors = recorded_by_omnetpp(tmp_path / "runs" / row.run / "simulator")
    assert scalars["frames_sent"] == row.frames_sent > 0
    assert sum(vectors["cbr"]) / 9 == pytest.approx(row.cbr)


def test_every_signed_alert_is_accepted_into_the_same_tables(run):
    settings = EARLY_ACCIDENT | {"security.signature": SIGNATURES}
    inet, embedded = run("rural", settings), run("rural", settings, "embedded")
    assert {name: list(table) for name, table in inet.items()} == {
        name: list(table) for name, table in embedded.items()
    }
    for column in ("alerts_accepted", "alerts_rejected", "message_bytes"):
        assert inet["runs"][column].tolist() == embedded["runs"][column].tolist()
    assert inet["runs"].alerts_accepted.tolist() == [2] * 5
    assert (inet["runs"].frames_received == 2 * inet["runs"].frames_sent).all()


def test_the_mac_splits_above_1442_bytes_and_each_frame_takes_its_airtime(run):
    settings = BEACONS | {"traffic.vehicles": 2, "traffic.length": 200, "duration": 1}
    tables = run("free-space", settings | {"protocol.payload": [1432, 1433]})  # and 10 B of header
    sent = tables["messages"].query("time < 0.9").groupby("bytes")
    assert sent.frames.agg(set).to_dict() == {1432: {1}, 1433: {2}}
    # 1500 B and 22 bits, at 48 bits in each 8 µs, after 40 µs of preamble.
    assert sent.airtime.mean()[1432] == pytest.approx(40e-6 + 251 * 8e-6)
    on_air_s = tables["messages"].groupby("run").airtime.sum()
    runs = tables["runs"].set_index("run")
    assert (runs.cbr * 0.9).tolist() == pytest.approx(on_air_s[runs.index].tolist(), rel=0.1)


def test_congestion_control_gates_each_frame_and_holds_it_to_4_ms(run):
    settings = BEACONS | {"traffic.vehicles": 2, "traffic.length": 200, "duration": 2}
    # It fills two frames of 1500 B, and at 3 Mbit/s each would last 4.05 ms.
    settings |= {"protocol.payload": 2 * 1426, "radio.congestion_control": "reactive"}
    settings |= {"radio.reactive_table": "A.1"}
    for bitrate_mbps, frames in ((3, 3), (6, 2)):
        tables = run("free-space", settings | {"radio.bitrate_mbps": bitrate_mbps})
        assert set(tables["messages"].query("time < 1.5").frames) == {frames}
        assert 2 * 18 <= tables["runs"].frames_sent[0] <= 2 * 20  # one each 100 ms


def test_buildings_an_rsu_and_a_seed_mean_the_same(run):
    settings = {"protocol.name": "key-exchange", "traffic.begin": 60, "duration": 5}
    both = run("urban", settings | {"radio.buildings": [True, False]})["runs"]
    again, embedded = run("urban", settings)["runs"], run("urban", settings, "embedded")["runs"]
    assert again.fingerprint[0] == both.fingerprint[0]
    assert 0 < both.handshakes_completed[0] < both.handshakes_completed[1]
    assert both.handshakes_completed[0] == pytest.approx(embedded.handshakes_completed[0], abs=2)


def test_the_projects_own_configuration_runs(tmp_path):
    found = require_installation()
    project = shutil.copytree(compiled_model(found, INET), tmp_path / "omnetpp_project")
    shutil.copytree(SUMO_SCENARIOS, tmp_path / "sumo_scenarios")
    (tmp_path / "bridge").symlink_to(SUMO_SCENARIOS.parent / "bridge")
    with serving() as (_, address):
        ini = project / "simulations/omnetpp.ini"
        section = "[Config RuralInet]\n"
        ini.write_text(
            ini.read_text().replace(section, f'{section}*.bridge.service = "{address}"\n')
        )
        make = ["make", "MODE=release", "run-inet", "CONFIG=RuralInet", f"SUMO={sumo_binary()}"]
        subprocess.run(found.command(project, make), check=True)
    (scalars,) = tmp_path.rglob("*.sca")
    assert "bridge handshakes_completed 6\n" in scalars.read_text()


def test_a_vehicle_may_leave_between_fragments(run, tmp_path):
    cars = (
        f'<vehicle id="{n}" route="r" depart="0" departPos="{10 + 20 * n}" arrivalEdge="0" '
        f'arrivalPos="{12 + 20 * n}"/>'
        for n in range(3)
    )
    settings = BEACONS | {"duration": 4, "protocol.payload": 20_000, "protocol.rate": 20}
    tables = run(write_scenario(tmp_path, "".join(cars)), settings)
    summary, messages = tables["runs"].iloc[0], tables["messages"]
    assert (tables["stations"].left < 4).all() and summary.actions_dropped > 0
    assert messages.frames.between(1, messages.frames.max() - 1).any()
    assert summary.frames_sent == messages.frames.sum()
