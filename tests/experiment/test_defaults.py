"""What a run gets without asking, by every route."""

import pqv2x
import pytest
from pqv2x import traffic
from pqv2x.experiment.matrix import from_assignments
from pqv2x.experiment.plan import make_plan
from pqv2x.experiment.sources import open_experiment
from pqv2x.results.record import dotted
from pqv2x.settings import RunSettings

STACK = ("protocol", "security", "radio", "sidelink", "device")
CITY = str(traffic.input_files(RunSettings(scenario="rural"))[0])


def jobs(source, *assignments):
    return make_plan(open_experiment(source).with_settings(from_assignments(assignments))).jobs


def settings(source, *assignments):
    (job,) = jobs(source, *assignments)
    assert not job.warnings
    return dotted(job.settings)


def stack(source, *assignments, sections=STACK):
    found = settings(source, *assignments)
    return {key: value for key, value in found.items() if key.startswith(sections)}


@pytest.fixture
def write(tmp_path):
    def write(*assignments):
        path = tmp_path / "study.toml"
        pairs = (each.split("=") for each in assignments)
        path.write_text("".join(f'{key} = "{value}"\n' for key, value in pairs))
        return path

    return write


def test_highway_and_a_bare_configuration_are_europes(write):
    assert settings("highway") == settings("europe") == settings(write("protocol.name=awareness"))
    assert stack(CITY) == stack(write(f"scenario={CITY}")) == stack("europe")
    assert stack("highway")["device.profile"] == "cohda-mk6c-hw-ecdsa"


def test_another_road_keeps_its_own_times():
    for key in ("duration", "traffic.begin"):
        own = settings("free-space", f"scenario={CITY}")[key]
        assert settings(CITY)[key] == settings("us", f"scenario={CITY}")[key] == own


@pytest.mark.parametrize("protocol", ["awareness", "alert", "key-exchange"])
@pytest.mark.parametrize("scenario", ["urban", "highway", CITY])
def test_a_file_and_a_command_line_give_one_run(scenario, protocol, write):
    road, name = f"scenario={scenario}", f"protocol.name={protocol}"
    by_command = settings(scenario, name)
    assert settings(write(road, name)) == by_command
    assert settings(write(road), name) == by_command
    assert settings(write(name), road) == by_command
    assert settings(write(road, "protocol.name=awareness"), name) == by_command
    is_papers = scenario == "urban" and protocol != "awareness"
    assert by_command["radio.preset"] == ("veins" if is_papers else "etsi")


def test_a_named_preset_keeps_its_stack():
    assert stack("rural", f"scenario={CITY}") == stack("rural")
    assert stack("free-space", "scenario=urban") == stack("free-space")
    assert stack("free-space", "radio.preset=j3161")["radio.path_loss"] == "free-space"


@pytest.mark.parametrize("source", ["highway", "europe", "us", CITY])
def test_a_radio_preset_brings_its_channel_and_rules(source):
    assert stack(source, "radio.preset=etsi") == stack("europe")
    assert stack(source, "radio.preset=j3161") == stack("us")
    stock = stack("free-space", "radio.preset=veins", "device.profile=cohda-mk6c-hw-ecdsa")
    assert stack(source, "radio.preset=veins") == stock


@pytest.mark.parametrize("radio", ["lte-v2x", "nr-v2x"])
def test_an_undeployed_sidelink_carries_europes_messages_over_its_channel(radio):
    found, europe = stack("highway", f"radio.preset={radio}"), stack("europe")
    for key in ("protocol.rate", "security.encoding", "radio.path_loss", "radio.shadowing_db"):
        assert found[key] == europe[key]
    assert (found["radio.congestion_control"], found["radio.fading"]) == ("off", "none")


def test_the_users_settings_outlast_any_radio():
    own = {"protocol.rate": 5, "radio.path_loss": "two-ray", "security.encoding": "etsi"}
    given = [f"{key}={value}" for key, value in own.items()]
    runs = jobs("highway", *given, "radio.preset=veins,etsi,lte-v2x,j3161,nr-v2x")
    assert len(runs) == 5
    for job in runs:
        assert own.items() <= dotted(job.settings).items()
        assert job.label == f"radio.preset={job.settings.radio.preset}"
    exchange = stack("highway", "protocol.name=key-exchange", "radio.preset=j3161")
    assert exchange["security.scheme"] == "none"


def run(folder, settings, preset="highway"):
    settings = {"security.backend": "modelled"} | settings
    return pqv2x.load(pqv2x.run(preset, settings, out=folder, jobs=1, report=False, progress=False))


@pytest.mark.parametrize("radio", ["etsi", "j3161"])
def test_a_payload_that_the_user_gives_pads_a_real_message(radio, tmp_path):
    small = {"traffic.vehicles": 3, "traffic.length": 200, "duration": 3, "verdict.warmup": 1}
    sizes = {"protocol.payload": [150, 700], "protocol.denm_payload": 500, "accident.time": 1.5}
    tables = run(tmp_path, small | sizes | {"radio.preset": radio})
    assert tables["runs"]["protocol.payload"].tolist() == [150, 700]
    for row in tables["runs"].to_dict("records"):
        sent = tables["messages"][tables["messages"].run == row["run"]]
        assert set(sent.payload_bytes[sent.kind == "cam"]) == {row["protocol.payload"]}
        if radio == "etsi":  # under `wave` an alert has no standard form
            assert set(sent.payload_bytes[sent.kind == "denm"]) == {500}
        assert row["verified_pdr"] > 0.8 and row["alerts_accepted"] > 0


@pytest.mark.parametrize(("scheme", "cause"), [("zks", "sender"), ("pqc", "access")])
def test_the_on_board_unit_and_congestion_control_count_by_default(scheme, cause, tmp_path):
    """A proof takes the unit 79 ms, and ML-DSA-44's frames each wait at the gate."""
    small = {"traffic.vehicles": 4, "traffic.length": 400, "duration": 4, "verdict.warmup": 2}
    found = {}
    for preset in ("highway", "free-space"):
        tables = run(tmp_path / preset, small | {"security.scheme": scheme}, preset)
        found[preset] = tables["runs"].iloc[0]
    lost = f"failed_{cause}_share"
    assert found["free-space"][lost] == 0 and found["highway"][lost] > 0.1
