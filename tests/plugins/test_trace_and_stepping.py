import pqv2x
import pytest

TESLA = {"security.scheme": "tesla", "attack.kind": "replay", "security.max_age": 0.5}
ONE_RUN = {"seed": 1, "duration": 2, "traffic.vehicles": 5, "security.scheme": "ecdsa"}


@pytest.mark.parametrize("settings", [{"security.scheme": "none"}, TESLA])
def test_the_trace_changes_nothing_and_agrees_with_the_counts(run, settings, tmp_path):
    plain = run(None, settings)
    assert plain["receptions"].empty and not list(tmp_path.rglob("receptions.parquet"))
    traced = run(None, settings | {"output.trace": True})
    assert traced["delivery"].drop(columns="run").equals(plain["delivery"].drop(columns="run"))
    assert traced["runs"].fingerprint.equals(plain["runs"].fingerprint)
    heard = traced["receptions"].merge(traced["messages"][["message", "honest"]])
    counted = heard.query("honest and kind == 'cam' and 1 <= made <= 2")
    totals = traced["delivery"][["verified", "confirmed"]].sum()
    assert (counted.outcome == "accepted").sum() == totals.verified > 100
    assert (
        (counted.outcome == "confirmed") & (counted.done - counted.made <= 0.25)
    ).sum() == totals.confirmed
    assert (
        (heard.made <= heard.signed) & (heard.signed < heard.time) & (heard.time <= heard.done)
    ).all()


@pytest.mark.parametrize(
    ("attack", "reasons"),
    [
        (
            "replay",
            {
                "the receiver has accepted it before",
                "by the receiver's clock it is beyond security.max_age or security.max_lead",
            },
        ),
        ("forge", {"its certificate is not trusted", "its signature, proof or tag is wrong"}),
    ],
)
def test_a_rejection_explains_itself(run, attack, reasons):
    tables = run(
        None, TESLA | {"security.scheme": "ecdsa", "attack.kind": attack, "output.trace": True}
    )
    heard = tables["receptions"].merge(tables["messages"][["message", "honest"]])
    assert set(heard.query("not honest").reason) >= reasons
    assert heard.reason.isna().equals(heard.outcome == "accepted")


def test_a_stepped_run_shows_its_state_and_ends_as_a_whole_one(tmp_path):
    with pqv2x.simulate("free-space", ONE_RUN) as run:
        assert (run.now, run.stations) == (0, [])
        run.run_until(0.55)
        first = run.stations[0]
        before = run.host.motion(first)
        run.run_until(1.55)
        moved_m = abs(run.host.motion(first).x_m - before.x_m)
        assert moved_m == pytest.approx(before.speed_m_per_s, rel=0.1)
        for time in (1, 2.1):
            with pytest.raises(pqv2x.InputError, match=r"it is 1\.55 s now"):
                run.run_until(time)
        stepped = run.finish()
    whole = pqv2x.load(pqv2x.run("free-space", ONE_RUN, out=tmp_path, report=False, progress=False))
    assert stepped["runs"].fingerprint.item() == whole["runs"].fingerprint.item()
    assert stepped["messages"].bytes.tolist() == whole["messages"].bytes.tolist()


def test_a_sweep_cannot_be_stepped():
    with pytest.raises(pqv2x.InputError, match="has 2"):
        pqv2x.simulate("free-space", ONE_RUN | {"seed": [1, 2]})
