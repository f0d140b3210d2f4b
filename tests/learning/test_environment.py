import gymnasium
import numpy as np
import pqv2x
import pytest
from gymnasium.utils.env_checker import check_env
from pqv2x.learning import SchemeChoice

SMALL = {
    "duration": 5,
    "traffic.vehicles": 6,
    "traffic.length": 300,
    "security.backend": "modelled",
    "security.signature": "Falcon-padded-512",
}


def episode(env, act, **reset):
    """Each step's observation, action, reward and time; and the run's tables."""
    seen, info = env.reset(**reset)
    steps, over = [], False
    while not over:
        before, action = (seen, info["time"]), act(seen)
        seen, reward, _, over, info = env.step(action)
        steps.append((before[0], action, reward, before[1]))
    return [*map(np.array, zip(*steps, strict=True))], info["tables"]


def test_it_passes_gymnasiums_checker_without_a_warning(recwarn):
    with gymnasium.make("pqv2x/SchemeChoice-v0", settings=SMALL) as env:
        check_env(env.unwrapped)
    assert [str(each.message) for each in recwarn if "gymnasium" in each.filename] == []


def test_the_agent_sees_and_does_what_the_table_records():
    env = SchemeChoice(settings=SMALL, schemes=["ecdsa", "partially-hybrid", "tesla", "pqc"])
    env.action_space.seed(1)
    (seen, actions, _, times), tables = episode(env, lambda _: env.action_space.sample(), seed=3)
    table = tables["observations"]
    assert list(table.chosen) == [env.schemes[action] for action in actions]
    assert list(table.time) == list(times)
    columns = ["cbr", "backlog", "queued_frames", "neighbours", "speed", "received", "failed"]
    assert np.allclose(seen[:, :-1], table[columns])
    assert np.allclose(table.groupby("station").time.diff().dropna(), 1)
    assert (table.station.nunique(), tables["runs"].seed.item()) == (6, 3)


def test_an_agent_gets_what_the_same_policy_gets_as_a_plugin(tmp_path):
    plugin = tmp_path / "mine.py"
    plugin.write_text(
        "from pqv2x.security import register_policy\n"
        "@register_policy\n"
        "def in_turn(seen): return seen.ladder[(seen.vector()[-1] + 1) % 3]\n"
    )
    own = {"security.scheme": "adaptive", "security.floor": "ecdsa", "security.policy": "in_turn"}
    once = SMALL | {"duration": 1.5, "verdict.warmup": 0}  # later turns come up to a CAM apart
    with pqv2x.simulate("highway", once | own | {"seed": 1}, plugins=plugin) as run:
        plain = run.finish()
    _, tables = episode(SchemeChoice(settings=once), lambda seen: (int(seen[-1]) + 1) % 3, seed=1)
    assert tables["messages"].bytes.nunique() > 2
    assert tables["messages"].equals(plain["messages"])


@pytest.mark.parametrize("action", [0, 1, 2])
def test_the_return_is_the_runs_own_delivery_over_the_measured_time(action):
    env = SchemeChoice(settings=SMALL | {"duration": 8, "verdict.warmup": 3})
    (_, _, rewards, times), tables = episode(env, lambda _: action, seed=1)
    run = tables["runs"].iloc[0]
    assert not rewards[:-1][times[1:] < 4].any()
    assert rewards.sum() / 3.75 == pytest.approx(
        (run.verified_pdr + run.confirmed_pdr) / 2, abs=0.02
    )
    assert (run.confirmed_pdr > 0.5) == (action > 0)


def test_the_reward_can_be_replaced():
    env = SchemeChoice("free-space", SMALL, reward=lambda outcomes: -outcomes.confirmed)
    classical, hybrid = (episode(env, lambda _, a=a: a, seed=1)[0][2].sum() for a in (0, 2))
    assert classical == 0 and hybrid < -2.5


def test_vehicles_that_come_and_go_get_turns_and_roadside_units_get_none():
    settings = {"duration": 45, "protocol.name": "awareness", "protocol.rate": 1}
    env = SchemeChoice(
        "rural", settings | {"security.backend": "modelled", "rsu": [{"x": 0, "y": 0}]}
    )
    _, tables = episode(env, lambda _: 1, seed=1)
    stays = tables["stations"].set_index("station")
    first = tables["observations"].groupby("station").time.min()
    assert set(stays.role[first.index]) == {"vehicle"} != set(stays.role)
    assert set(stays.query("role == 'vehicle' and left - joined > 1.5").index) <= {*first.index}
    assert (first - stays.joined).dropna().between(0.499, 1.5).all()
    assert set(tables["observations"].chosen) == {"tesla"}  # so `threshold` never took a turn


def test_two_environments_run_side_by_side():
    with SchemeChoice(settings=SMALL) as one, SchemeChoice(settings=SMALL) as other:
        assert (one.reset(seed=1)[0] == other.reset(seed=1)[0]).all()
        assert (one.step(1)[0] == other.step(1)[0]).all()


def test_mistakes_are_named():
    with pytest.raises(pqv2x.InputError, match="pass it to reset"):
        SchemeChoice(settings={"seed": 1})
    with pytest.raises(pqv2x.InputError, match="tesla"):
        SchemeChoice(schemes=["ecdsa", "telsa"])
    with SchemeChoice(settings=SMALL) as env:
        with pytest.raises(pqv2x.InputError, match="before any vehicle had a choice"):
            env.reset(options={"security.pqc_share": 0})
        with pytest.raises(pqv2x.InputError, match="could earn no reward"):
            env.reset(options={"duration": 1.5})
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(0)
        env.reset()
        with pytest.raises(pqv2x.InputError, match="from 0 to 2"):
            env.step(-1)


def test_it_takes_gymnasiums_render_mode_and_draws_nothing():
    with gymnasium.make("pqv2x/SchemeChoice-v0", settings=SMALL, render_mode=None) as env:
        assert env.render_mode is None
    with pytest.raises(pqv2x.InputError, match="render_mode"):
        SchemeChoice(settings=SMALL, render_mode="human")
