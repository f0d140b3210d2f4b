"""The recording for a replay, against the same run's measures and trace."""

import numpy as np
import pytest
from fleet_support import highway, run
from pqv2x import recording
from pqv2x.recording import STATES, Recording
from straight_roads import write_roads

ENDINGS = ("", "_quantum_safe")
GATED = {"preset": "etsi", "congestion_control": "reactive", "duty_limit": True}


def lossy(scheme, signature="Falcon-512", **output):
    """Forty cars that lose frames, wait at their gates and brake. All pairs fit in a frame."""
    return highway(
        scheme,
        vehicles=40,
        length=800,
        duration=7,
        verdict={"warmup": 2},
        protocol={"rate": "etsi", "braking_rate": 0.75},
        security={"signature": signature, "backend": "modelled", "encoding": "etsi"},
        radio=GATED | {"frame_error_curve": "0:0.25 300:0.25"},
        output=output,
    )


def recorded(outcome):
    return Recording.unpacked(outcome.sink.files[recording.FILE])


@pytest.fixture(scope="module", params=[("ecdsa",), ("pqc", "ML-DSA-44"), ("stride",)], ids=str)
def outcome(request):
    return lossy(*request.param, replay=True, trace=True)


def test_its_pairs_add_up_to_the_tracked_share_and_to_each_cause(outcome):
    """The measures sum all time, and the frames are its instants 100 ms apart."""
    frames = recorded(outcome).frames
    assert [each.time for each in frames] == pytest.approx(
        np.arange(2, frames[-1].time + 0.05, 0.1)
    )
    assert frames[-1].time + 0.15 > outcome.fleet.host.metrics.measured_ns[1] / 1e9
    assert not any(each.receivers_left_out for each in frames)
    states = np.frombuffer(b"".join(each.states for each in frames), np.uint8)
    states = states[states > 0]
    assert 0.02 < outcome["tracked_share"] < 0.95
    for ending, own in zip(ENDINGS, (states & 15, states >> 4), strict=True):
        shares = np.bincount(own, minlength=len(STATES))[1:] / len(own)
        columns = ["tracked_share", *(f"untracked_{cause}_share" for cause in STATES[2:])]
        assert shares == pytest.approx([outcome[each + ending] for each in columns], abs=0.015)


def test_its_warnings_give_the_warned_share(outcome):
    warnings = recorded(outcome).warnings
    assert len(warnings) == outcome["braking_events"] > 1
    for kind, ending in enumerate(ENDINGS):
        warned = [times[kind] is not None for each in warnings for _, times in each.warned]
        assert np.mean(warned) == outcome[f"warned_share{ending}"]


def test_a_warning_s_journeys_are_those_of_the_trace(outcome):
    messages, trace = outcome["messages"].set_index("message"), outcome["receptions"]
    for warning in recorded(outcome).warnings:
        made = [each.made - warning.began for each in warning.journeys]
        assert made == pytest.approx([0, 0.1, 0.2])
        for journey in (each for each in warning.journeys if each.arrived):
            row, rows = messages.loc[journey.message], trace[trace["message"] == journey.message]
            assert (journey.size_bytes, journey.frames) == (row["bytes"], row["frames"])
            assert journey.made < journey.signed <= journey.gated < journey.on_air < journey.arrived
            assert {(journey.signed, journey.arrived)} >= set(
                rows[["signed", "time"]].head(1).itertuples(index=False)
            )
            accepted = rows[rows["outcome"] == "accepted"]
            trusted = {r.receiver: r.trusted[0] for r in journey.receptions if r.trusted[0]}
            assert trusted == dict(zip(accepted["receiver"], accepted["done"], strict=True))


def test_recording_changes_no_result():
    with_it, without = lossy("stride", replay=True), lossy("stride")
    assert with_it.summary == without.summary
    assert not without.sink.files


def test_past_the_limit_the_receivers_nearest_the_centre_are_kept(monkeypatch):
    monkeypatch.setattr(recording, "MOST_PAIRS_A_FRAME", 200)
    for frame in recorded(lossy("ecdsa", replay=True)).frames:
        assert 150 < np.count_nonzero(np.frombuffer(frame.states, np.uint8)) <= 200
        assert len(frame.receivers) + frame.receivers_left_out == 40
        is_kept = np.isin(frame.stations, frame.receivers)
        distances_dm = np.hypot(frame.x_dm, frame.y_dm)
        assert distances_dm[is_kept].max() <= distances_dm[~is_kept].min() + 1


def test_the_scene_moves_to_a_junction_conflict(tmp_path):
    """Two cars at 14 m/s reach the crossing after 12 s, and first hear each other 2 s before."""
    roads = [((-200, 0), (200, 0)), ((0, -200), (0, 200))]
    outcome = run(
        scenario=write_roads(tmp_path, roads, [(0, 32, 14), (1, 32, 14)]),
        duration=14,
        verdict={"warmup": 1},
        protocol={"name": "awareness", "rate": 10},
        security={"scheme": "ecdsa", "backend": "modelled", "certificate_interval": 0},
        radio={"interference_range": 2**0.5 * 14 * 2},
        output={"replay": True},
    )
    whole = recorded(outcome)
    assert whole.frames[0].time == pytest.approx(8.1, abs=0.15)
    assert {(each.receiver, each.sender) for each in whole.conflicts} == {(0, 1), (1, 0)}
    assert min(each.lead[0] for each in whole.conflicts) == outcome["conflict_lead_p5"]
    for conflict in whole.conflicts:
        assert (conflict.due, conflict.needed_lead) == pytest.approx((12.1, 3.03), abs=0.01)
        assert not conflict.journeys[0].receptions
        first = next(each.receptions[0] for each in conflict.journeys if each.receptions)
        assert first.trusted == (pytest.approx(conflict.due - conflict.lead[0]), None)
