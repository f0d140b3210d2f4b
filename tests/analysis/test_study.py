"""How runs are grouped and identified, and what is computed from their tables."""

import json
import math

import pytest
from pqv2x.analysis import analyse, as_json, breakdowns, naming
from pqv2x.analysis.measures import BYTES, Measure
from pqv2x.analysis.study import SWEPT, Study
from pqv2x.measure.notices import notice, notice_columns
from report_folders import MadeUpRun, codes, key_exchanges, losing, write_folder

FALCON = {"security.scheme": "pqc", "security.signature": "Falcon-512"}
SIGNED = {"operations": [{"algorithm": "Falcon-512", "operation": "sign", "times_charged": 1}]}


@pytest.fixture
def study_of(tmp_path):
    return lambda runs: Study.read(write_folder(tmp_path / "out", runs))


def test_only_the_seed_may_differ_within_a_configuration(study_of):
    changes = [{}, {"seed": 2}, {"radio.noise_dbm": -90.0}, {"security.max_age": 1.0}]
    configurations = study_of([MadeUpRun(change) for change in changes]).configurations
    assert list(configurations["seeds"]) == [2, 1, 1]
    assert list(configurations["scheme"] + " | " + configurations["conditions"]) == [
        "ecdsa, security.max_age=2 | highway, default, radio.noise_dbm=-98",
        "ecdsa, security.max_age=2 | highway, default, radio.noise_dbm=-90",
        "ecdsa, security.max_age=1 | highway, default, radio.noise_dbm=-98",
    ]


def test_a_scheme_is_named_with_the_algorithm_only_if_it_ran_it(study_of):
    runs = [
        MadeUpRun(FALCON | {"security.backend": "modelled"}, tables=SIGNED),
        MadeUpRun({"security.scheme": "mine", "security.signature": "MAYO-1"}, tables=SIGNED),
    ]
    assert list(study_of(runs).configurations["scheme"]) == ["pqc Falcon-512†", "mine"]


def test_two_scenarios_with_one_file_name_stay_apart(study_of):
    paths = ["a/run.sumocfg", "b/run.sumocfg"]
    study = study_of([MadeUpRun({"scenario": path}) for path in paths])
    assert list(study.configurations["conditions"]) == [f"{path}, default" for path in paths]


def test_engines_are_named_when_a_study_mixes_them(study_of):
    stacks = [
        ("rural", "inet", "alert"),
        ("urban", "veins", "alert"),
        ("urban", "veins", "awareness"),
    ]
    keys = ("scenario", "engine", "protocol.name")
    study = study_of([MadeUpRun(dict(zip(keys, stack, strict=True))) for stack in stacks])
    assert list(study.configurations["conditions"]) == [
        "rural, default, engine=inet",
        "urban, default, engine=veins",
        "urban, default, engine=veins",
    ]
    assert study.configurations["situation"][0] == "rural, engine=inet"


def test_differences_pair_runs_by_seed_and_conditions(study_of):
    baseline = {1: 0.5, 2: 0.9, 3: 0.7}
    runs = [MadeUpRun({"seed": seed}, {"cbr": cbr}) for seed, cbr in baseline.items()]
    runs.append(MadeUpRun({"seed": 1, "device.cores": 4}, {"cbr": 0.0}))
    for seed in (4, 2, 1):
        runs.append(MadeUpRun(FALCON | {"seed": seed}, {"cbr": baseline.get(seed, 0) + 0.05}))
    [row] = [each for each in analyse(study_of(runs).folder).comparisons if each.measure == "cbr"]
    assert (row.configuration, row.baseline, row.seeds) == (2, 0, 2)
    assert (row.low, row.mean, row.high) == pytest.approx((0.05, 0.05, 0.05))


def test_an_empty_band_of_distance_is_blank_and_receivers_are_kept_apart(study_of):
    bands = [
        {"receivers": "pqc", "distance": 0.0, "offered": 10, "received": 9, "verified": 8},
        {"receivers": "pqc", "distance": 25.0, "offered": 0},
        {"receivers": "pqc", "distance": 75.0, "offered": 4, "received": 0},
        {"receivers": "legacy", "distance": 0.0, "offered": 10, "received": 5},
    ]
    rows = breakdowns.by_distance(study_of([MadeUpRun(tables={"delivery": bands})]))
    received = rows[rows["measure"] == "received"].groupby("receivers")["mean"].agg(list)
    assert received["pqc"] == pytest.approx([0.9, math.nan, math.nan, 0], nan_ok=True)
    assert received["legacy"][0] == 0.5


def test_bytes_by_purpose_sum_to_the_size_on_air_of_honest_messages(study_of):
    cam = {"kind": "cam", "honest": True, "frames": 1, "payload_bytes": 150, "header_bytes": 82}
    messages = [
        cam | {"bytes": 222, "signature_bytes": 64, "certificate_bytes": 8},
        cam | {"bytes": 364, "signature_bytes": 64, "certificate_bytes": 150},
        cam | {"bytes": 9000, "signature_bytes": 8850, "honest": False},
    ]
    columns = [
        "bytes",
        *(f"{n}_bytes" for n in ("payload", "key", "signature", "certificate", "header")),
    ]
    study = study_of([MadeUpRun(tables={"messages": messages})])
    rows = breakdowns.message_sizes(study, [Measure(name, "", BYTES) for name in columns])
    means = rows.set_index("measure")["mean"]
    assert means["certificate_bytes"] == 79
    assert means.drop("bytes").sum() == means["bytes"] + 82 == 375


def test_a_shared_check_counts_once_on_the_host_and_once_a_payer_as_charged(study_of):
    check = {"algorithm": "Falcon-512", "operation": "verify", "estimated": True}
    rows = [
        check | {"host_time": 1e-4, "charged_time": 1e-3, "times_charged": 3},
        check | {"host_time": None, "charged_time": 5e-3, "times_charged": 1},
    ]
    times = breakdowns.operation_times(study_of([MadeUpRun(tables={"operations": rows})]))
    found = times.set_index("clock")[["samples", "mean", "estimated"]]
    assert list(found.loc["charged"]) == [4, pytest.approx(2e-3), True]
    assert list(found.loc["host"]) == [1, pytest.approx(1e-4), False]


def test_forgeries_are_counted_for_each_scheme(study_of):
    counts = {"ecdsa": (9, 9, 9), "tesla": (9, 9, 0), "pqc": (9, 0, 0), "hybrid": (0, 0, 0)}
    runs = [losing({"security.scheme": scheme, "attack.kind": "quantum"}) for scheme in counts]
    for run, values in zip(runs, counts.values(), strict=True):
        names = ("forgeries_received", "forgeries_delivered", "forgeries_accepted")
        run.summary |= dict(zip(names, values, strict=True))
    found = analyse(study_of(runs).folder).forgeries
    assert [(each.received, each.delivered, each.accepted) for each in found] == [*counts.values()]
    assert [each.stage for each in found] == [3, 2, 1, 0]


def test_models_estimates_warnings_and_notes_become_notices(study_of):
    def saying(count, *more):
        return notice_columns([notice("checks-dropped", count=count), *more])

    summary = {"estimated_costs": "Falcon-512 sign"} | saying(1200, notice("mesoscopic"))
    runs = [
        MadeUpRun(FALCON | {"security.backend": "modelled"}, summary),
        MadeUpRun({}, saying(90)),
    ]
    analysis = analyse(study_of(runs).folder)
    assert codes(analysis) == ["modelled", "one-seed", "estimated-costs", "warning", "note"]
    modelled, _, estimated, warning, note = analysis.notices
    assert modelled.runs == note.runs == ["run0"] and warning.runs == ["run0", "run1"]
    assert estimated.values == {"profile": "default", "costs": ["Falcon-512 sign"]}
    assert [each.values["count"] for each in warning.values["notices"]] == [1200, 90]


def test_a_scheme_with_settings_of_its_own_is_still_set_against_ecdsa(study_of):
    own = {"security.scheme": "anchor-hybrid", "plugin.anchor-hybrid.lazy": False}
    study = study_of([losing({}, on_air=0.1), losing(own, on_air=0.3)])
    first = analyse(study.folder).comparisons[0]
    assert (first.measure, first.mean) == ("verified_pdr", pytest.approx(-0.2))


@pytest.mark.parametrize(
    ("key", "follower"),
    [("radio.noise_dbm", "verdict.range"), ("security.pqc_share", "security.max_age")],
)
def test_a_numeric_sweep_is_one_curve_even_if_another_key_follows_it(study_of, key, follower):
    values = [0.25, 0.5, 1.0]
    sweep = study_of(
        [losing(FALCON | {key: value, follower: 400 * value}) for value in values]
    ).sweep
    assert (sweep.key, list(sweep.points[SWEPT])) == (key, values)
    assert len(sweep.points.groupby(["scheme_id", "conditions_id"])) == 1


def test_a_key_exchange_has_its_median_its_secrecy_and_the_pair_that_differs_in_reply(study_of):
    analysis = analyse(study_of(key_exchanges()).folder)
    small, large, ecdh = costs = analysis.exchange_costs
    assert [each.latency for each in costs] == [0.002, 0.004, 0.0005]
    assert [each.crypto_share for each in costs] == pytest.approx([0.1, 0.05, 0.6])
    assert [each.keeps_secret for each in costs] == [not each.classical for each in costs]
    assert ecdh.classical and small.family_id == large.family_id != ecdh.family_id
    assert (analysis.reply_delay.immediate, analysis.reply_delay.random) == (0, 3)


def density_sweep(*schemes):
    return [
        losing(
            {"security.scheme": scheme, "traffic.vehicles": n, "device.cores": cores, "seed": seed},
            on_air=(n + seed) / 1000 / cores,
        )
        for scheme in schemes
        for cores in (1, 2)
        for n in (50, 250)
        for seed in (1, 2)
    ]


def test_a_series_keeps_its_id_when_its_name_and_place_change(tmp_path):
    alone = analyse(write_folder(tmp_path / "alone", density_sweep("pqc")[4:])).capacities[0]
    among = analyse(write_folder(tmp_path / "among", density_sweep("ecdsa", "pqc"))).capacities
    [same] = [each for each in among[::2] if each.series.id == alone.series.id]
    assert same.vehicles == alone.vehicles
    assert same.series.conditions != alone.series.conditions
    assert same.series.number != alone.series.number


def test_no_result_depends_on_a_name(tmp_path, monkeypatch):
    def unnamed():
        document = json.loads(as_json(analyse(tmp_path)))
        return document | {
            "series": [s | {"scheme": 0, "conditions": 0} for s in document["series"]]
        }

    write_folder(tmp_path, [*density_sweep("ecdsa", "pqc"), *key_exchanges()])
    named = unnamed()
    for function in ("scheme_name", "conditions_name"):
        monkeypatch.setattr(naming, function, lambda _: "one name for all")
    assert set(Study.read(tmp_path).configurations["scheme"]) == {"one name for all"}
    assert unnamed() == named


def test_analysis_json_is_strict_versioned_and_refers_by_id(tmp_path):
    encoded = as_json(analyse(write_folder(tmp_path, density_sweep("ecdsa", "pqc"))))
    document = json.loads(encoded, parse_constant=pytest.fail)
    assert (document["format"], document["format_version"]) == ("pqv2x-analysis", 1)
    ids = [series["id"] for series in document["series"]]
    assert len(set(ids)) == 4 and [each["series"] for each in document["capacities"][::2]] == ids
    verified, confirmed, *_ = document["capacities"]
    assert verified["vehicles"]["value"] == pytest.approx(98.5)
    assert confirmed["vehicles"] == {"value": None, "low": None, "high": None}
    first = document["configurations"][0]
    assert (first["series_id"], first["runs"]) == (ids[0], ["run0", "run1"])
    assert first["statistics"]["judged_verified_pdr"]["mean"] == pytest.approx(0.9485)


def test_ecdsa_is_one_flat_line_in_a_sweep_of_the_post_quantum_share(study_of):
    shares = [0.25, 0.5, 1.0]
    cases = [
        {"security.scheme": s, "security.pqc_share": n} for s in ("ecdsa", "pqc") for n in shares
    ]
    study = study_of([losing(case) for case in cases])
    assert list(study.configurations["seeds"]) == [1] * 4
    assert list(study.sweep.points.query("configuration == 0")[SWEPT]) == shares
