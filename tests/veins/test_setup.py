"""What happens before OMNeT++ starts. None of this needs it."""

import itertools
import os
import subprocess
import sys
from collections import Counter

import pytest
from pqv2x.engines import inet, veins
from pqv2x.engines.veins.installation import PREFIX_VARIABLE, Installation
from pqv2x.errors import InputError
from pqv2x.experiment.nearest import with_nearest_models
from pqv2x.experiment.sources import open_experiment
from pqv2x.settings import RunSettings
from veins_support import PQV2X

BARE = {"PATH": os.defpath, "DOCKER_HOST": f"unix://{os.devnull}"}


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("radio.preset", "j3161"),
        ("radio.frame_error_curve", "5:1 10:0.1"),
        ("traffic.radios", "everyone"),
    ],
)
def test_what_veins_cannot_model_is_refused_by_name(key, value):
    section, name = key.split(".")
    with pytest.raises(InputError, match=key):
        veins.check(RunSettings.model_validate({section: {name: value}}))


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"radio": {"preset": "etsi"}}, "radio.category"),
        ({"radio": {"path_loss": "two-ray"}}, "radio.path_loss"),
        ({"radio": {"frame_error_curve": "5:1 10:0.1"}}, "radio.frame_error_curve"),
        ({"security": {"fragment_bytes": 1400}}, "security.fragment_bytes"),
        ({"traffic": {"extrapolate": True}}, "traffic.extrapolate"),
    ],
)
def test_what_the_inet_engine_cannot_model_is_refused_by_name(given, named):
    with pytest.raises(InputError, match=named):
        inet.check(RunSettings.model_validate(given))


@pytest.mark.parametrize(
    ("named", "changed"),
    [
        ([], {"radio.category": "BE", "traffic.extrapolate": "true"}),
        (["traffic.extrapolate"], {"radio.category": "BE"}),
        (["radio.category"], {"traffic.extrapolate": "true"}),
        (["radio.preset"], {"traffic.extrapolate": "true"}),
    ],
)
def test_only_defaults_give_way_to_the_engines_nearest_model(named, changed):
    given = {"engine": "inet", "radio": {"preset": "etsi"}, "traffic": {"extrapolate": True}}
    settings, warnings = with_nearest_models(RunSettings.model_validate(given), named)
    assert {each.values["key"]: each.values["wanted"] for each in warnings} == changed
    assert (settings.radio.category == "VO") == ("radio.category" in changed)
    assert settings.traffic.extrapolate == ("traffic.extrapolate" not in changed)


@pytest.mark.parametrize(
    ("minor", "built", "said"),
    [
        ("04", [], "is INET 4.4.10, and 4.5 is needed"),
        ("05", [], "The INET in"),
        ("05", ["src/libINET.so"], "veins_inet has no release build"),
        ("05", ["src/libINET.so", "subprojects/veins_inet/src/libveins_inet.so"], "4.5.10, "),
    ],
)
def test_doctor_says_what_inet_lacks(minor, built, said, tmp_path):
    header = f"#define INET_VERSION   0x04{minor}\n#define INET_PATCH_LEVEL  0x0a\n"
    for name in ["src/inet/common/INETDefs.h", *built]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(header)
    roots = {"PQV2X_INET": str(tmp_path), "PQV2X_VEINS": str(tmp_path)}
    lines = subprocess.check_output([PQV2X, "doctor"], env=BARE | roots, text=True).splitlines()
    (line,) = (line for line in lines if line.startswith("INET"))
    assert said in line and line.split()[1] == ("found" if len(built) == 2 else "missing")


def test_the_study_on_omnetpp_is_the_papers_with_its_two_stacks():
    def runs(preset):
        cases = open_experiment(preset).cases
        return [
            dict(zip(case, values, strict=True))
            for case in cases
            for values in itertools.product(*(axis.values for axis in case.values()))
        ]

    stacks = {"rural": "inet", "urban": "veins"}
    expected = [run | {"engine": stacks[run["scenario"]]} for run in runs("paper")]
    assert len(expected) == 240
    assert Counter(frozenset(run.items()) for run in runs("paper-omnetpp")) == Counter(
        frozenset(run.items()) for run in expected
    )


@pytest.mark.parametrize("prefix", ["", "env -i", "env -i sh -c"])
def test_a_command_survives_any_prefix_and_any_text(prefix, tmp_path, monkeypatch):
    monkeypatch.setenv(PREFIX_VARIABLE, prefix)
    text = 'it\'s "$HOME"; `ü`'
    folder = tmp_path / text
    folder.mkdir()
    show = "import os, sys; print(ascii([os.getcwd(), os.environ['KEPT'], sys.argv[1]]))"
    command = Installation().command(folder, [sys.executable, "-c", show, text], KEPT=text)
    assert subprocess.check_output(command, text=True).strip() == ascii([str(folder), text, text])


@pytest.mark.parametrize(
    ("environment", "advice"),
    [
        ({}, "opp_env"),
        ({PREFIX_VARIABLE: "no-such-launcher -c"}, "cannot run no-such-launcher"),
        ({PREFIX_VARIABLE: "false"}, "did not run the command"),
    ],
)
def test_a_missing_installation_is_bad_input(environment, advice, tmp_path):
    command = [PQV2X, "run", "rural", "--engine", "veins", "--out", tmp_path / "out"]
    no_docker = {"DOCKER_HOST": f"unix://{tmp_path}/none"}
    done = subprocess.run(
        command, env=BARE | no_docker | environment, capture_output=True, text=True
    )
    assert done.returncode == 2 and advice in done.stderr


def test_doctor_gives_versions_and_remedies(tmp_path):
    (tmp_path / "src/veins").mkdir(parents=True)
    parts = {"MAJOR": 5, "MINOR": 2, "PATCH": 0, "ALPHA": 0}
    header = "".join(f"#define VEINS_VERSION_{name} {n}\n" for name, n in parts.items())
    (tmp_path / "src/veins/veins.h").write_text(header)
    environment = BARE | {"PQV2X_VEINS": str(tmp_path), "DOCKER_HOST": f"unix://{tmp_path}/none"}
    said = subprocess.check_output([PQV2X, "doctor"], env=environment, text=True)
    lines = {line.split()[0]: line for line in said.splitlines()}
    assert "found    1.22.0" in lines["SUMO"] and "found    0." in lines["liboqs"]
    assert "missing" in lines["OMNeT++"] and "opp_env" in lines["OMNeT++"]
    assert "is Veins 5.2.0, and 5.3 is needed" in lines["Veins"]
    assert "Install and start Docker" in lines["Docker"]
