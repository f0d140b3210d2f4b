"""Names, encodings, schemas and outputs, beside plain SUMO."""

import os
import subprocess
from xml.etree import ElementTree

import pytest
from pqv2x.errors import InputError, RunError
from pqv2x.experiment.sources import open_experiment
from pqv2x.seam import Joined
from pqv2x.traffic import prepare, sumo_binary
from pqv2x.traffic.config import INPUT_OPTIONS, option_elements
from pqv2x.traffic.installation import sumo_home
from pqv2x.traffic.outputs import is_output_option
from sumo_samples import ONE_CAR, TYPES, of_kind, play, settings_for, write_scenario

both_ways = pytest.mark.parametrize("use_libsumo", [True, False], ids=["libsumo", "traci"])

HOUSE = '<poly id="h" type="building" shape="0,20 9,20 9,29"/>'
SCHEMA = (
    'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" '
    'xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/{}_file.xsd"'
)


def plain_sumo_runs(config):
    command = [sumo_binary(), "-c", config, "--end", "1"]
    environment = os.environ | {"SUMO_HOME": str(sumo_home())}
    return subprocess.run(command, env=environment, capture_output=True).returncode == 0


def loop(name, file):
    return f'<inductionLoop id="{name}" lane="in_1" pos="9" period="5" file="{file}"/>'


@pytest.mark.parametrize(
    ("declared", "encoding", "word"),
    [
        ("GB2312", "gb2312", "北京"),
        ("Shift_JIS", "shift_jis", "表示"),
        ("Windows-31J", "cp932", "東京"),
        ("ks_c_5601-1987", "euc-kr", "서울"),
        ("windows-1251", "cp1251", "Москва"),
        ("UTF-16", "utf-8", "Köln"),
        ("UTF-16BE", "utf-16-be", "Köln"),
        ("UTF-32", "utf-32", "Köln"),
    ],
)
def test_a_file_may_be_in_a_code_page_or_any_form_of_unicode(declared, encoding, word, tmp_path):
    car = f'<vehicle id="{word}" route="r" depart="500"/>'
    additional = HOUSE + loop("d", f"gone/{word}.xml")
    config = write_scenario(tmp_path / "in", car, additional)
    for file in config.parent.iterdir():
        text = file.read_text()
        text = text.partition("?>")[2] if text.startswith("<?xml") else text
        declaration = f'<?xml version="1.0" encoding="{declared}"?><!-- {word} -->'
        file.write_bytes((declaration + text).encode(encoding))
    settings = settings_for(config, duration=3)
    assert settings.traffic.begin == 500
    assert len(prepare(settings, tmp_path).buildings) == 1
    assert [event.name for event in of_kind(Joined, play(settings, tmp_path))] == [word]
    assert (tmp_path / f"{word}.xml").exists()


@pytest.mark.parametrize("declared", ["ISO-2022-CN", "hex", "undefined"])
def test_an_encoding_that_python_lacks_is_refused_and_not_misread(declared, tmp_path):
    config = write_scenario(tmp_path)
    declaration = f'<?xml version="1.0" encoding="{declared}"?>'
    (tmp_path / "town.add.xml").write_text(f"{declaration}<additional>{HOUSE}</additional>")
    with pytest.raises(InputError, match=r"town.add.xml .* encoding"):
        prepare(settings_for(config), tmp_path / "run")


@both_ways
@pytest.mark.parametrize(
    ("kind", "options", "runs"),
    [
        ("routes", {}, False),
        ("additional", {}, False),
        ("routes", {"xml_validation": "never"}, True),
        ("routes", {"xml_validation.routes": "never"}, True),
        (None, {}, True),
        (None, {"xml_validation": "always"}, False),
    ],
)
def test_schemas_are_checked_as_plain_sumo_does(kind, options, runs, use_libsumo, tmp_path):
    config = write_scenario(tmp_path / "in", end=3, **options)
    misspelt = '<vType id="slow" maxspeed="2"/>'
    if kind:
        content = f"<{kind} {SCHEMA.format(kind)}>{misspelt}</{kind}>"
        (config.parent / f"town.{kind[:3]}.xml").write_text(content)
    assert plain_sumo_runs(config) == runs
    if runs:
        assert play(settings_for(config), tmp_path, use_libsumo=use_libsumo)
    else:
        with pytest.raises(RunError, match=r"declar.* SUMO 1\.22\.0"):
            play(settings_for(config), tmp_path, use_libsumo=use_libsumo)


def test_a_file_attribute_that_sumo_ignores_names_no_input(tmp_path):
    config = write_scenario(tmp_path, additional='<rerouter id="x" edges="in" file="gone.xml"/>')
    assert plain_sumo_runs(config)
    assert play(settings_for(config, duration=2), tmp_path / "run")


@both_ways
def test_outputs_land_in_the_run_whatever_their_path(use_libsumo, tmp_path):
    theirs, run = tmp_path / "in", tmp_path / "run"
    ssm = '<param key="has.ssm.device" value="1"/><param key="device.ssm.file" value="s/ssm.xml"/>'
    config = write_scenario(
        theirs,
        f'<vehicle id="car" route="r" depart="0">{ssm}</vehicle>',
        HOUSE + loop("a", "morning/loop.xml") + '<include href="more/inner.xml"/>',
        tripinfo="results/trips.xml",
        summary_output="C:\\Users\\me\\summary.xml",
        fcd_output=tmp_path / "nobody" / "fcd.xml.gz",
        queue_output="at 08:00, queue.xml",
        stop_output="NUL",
        log="gone/../log.txt",
        **{"save-state.times": "2,3", "save-state.files": "a/state.xml, b/state.xml"},
    )
    (theirs / "more").mkdir()
    inner = loop("b", "../evening/loop.xml") + loop("c", "../morning/loop.xml")
    inner += '<edgeData id="e" file="/nowhere/edges.xml"/><include href="empty.xml"/>'
    (theirs / "more" / "inner.xml").write_text(f"<additional>{inner}</additional>")
    (theirs / "more" / "empty.xml").write_text("<additional/>")
    before = set(tmp_path.rglob("*"))
    play(settings_for(config), run, use_libsumo=use_libsumo)
    assert {path for path in tmp_path.rglob("*") if not path.is_relative_to(run)} == before
    assert {file.name for file in run.iterdir() if not file.name.startswith("pqv2x")} == {
        *("trips.xml", "summary.xml", "fcd.xml.gz", "at 08_00_ queue.xml", "log.txt", "ssm.xml"),
        *("state.xml", "b-state.xml", "loop.xml", "evening-loop.xml", "edges.xml"),
    }
    for name, detectors in [("loop.xml", {"a", "c"}), ("evening-loop.xml", {"b"})]:
        assert {each.get("id") for each in ElementTree.parse(run / name).getroot()} == detectors


def test_every_file_option_of_sumo_is_an_input_or_an_output(tmp_path):
    subprocess.run([sumo_binary(), "--save-template", tmp_path / "all.xml"], check=True)
    for option in ElementTree.parse(tmp_path / "all.xml").iterfind("*/*"):
        if "config" in option.tag or option.tag in ("save-template", "save-schema"):
            continue
        is_file = option.get("type") == "FILE" or option.tag.endswith(".file")
        for name in [option.tag, *option.get("synonymes", "").split()]:
            ((known, *_),) = option_elements(ElementTree.Element(name, value="x"))
            assert (known in INPUT_OPTIONS) + is_output_option(known) == is_file, name


@pytest.mark.parametrize(
    "name", ["city, morning.sumocfg", "50%25; a:b\\${x}.sumocfg", "Köln.cfg", "-c", "run.xml"]
)
def test_a_configuration_may_have_any_name(name, tmp_path):
    config = write_scenario(tmp_path / "in", route_files="../a%20b.xml", end=3, log="log.txt")
    (tmp_path / "a b.xml").write_text(f"<routes>{TYPES}{ONE_CAR}</routes>")
    config = config.rename(config.with_name(name))
    assert open_experiment(config).cases[0]["scenario"].values == (str(config),)
    assert of_kind(Joined, play(settings_for(config), tmp_path / "run"))
    assert (tmp_path / "run" / "log.txt").exists()


def test_a_name_that_is_not_text_is_refused_before_the_run(tmp_path):
    with pytest.raises(InputError, match="is not UTF-8"):
        settings_for(write_scenario(tmp_path / os.fsdecode(b"K\xf6ln")))


def test_a_complaint_names_the_users_own_folder(tmp_path):
    config = write_scenario(tmp_path / "Città, 2", "<vehicle", end=3)
    with pytest.raises(RunError, match=str(config.with_name("town.rou.xml"))):
        play(settings_for(config), tmp_path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("omnetpp.ini", "[General]\nsim-time-limit = 200s"),
        ("other.ini", "include omnetpp.ini\n[Config Dense]\n"),
        ("Town.ned", "package town;\nnetwork Town {}"),
        ("town.launchd.xml", '<launch><copy file="town.sumocfg" type="config"/></launch>'),
        ("town.rou", "<routes/>"),
        (
            "town.polycfg",
            '<polyconvertConfiguration><net-file value="n"/></polyconvertConfiguration>',
        ),
    ],
)
def test_other_tools_files_are_not_taken_for_experiments(name, content, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=r"is not an experiment.* Give the \.sumocfg"):
        open_experiment(tmp_path / name)
