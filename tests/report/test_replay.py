"""The replay in a browser, against analysis.json and the stored tables."""

import json
import re
from collections import Counter

import numpy as np
import pqv2x
import pytest
from playwright.sync_api import expect
from pqv2x.analysis import analyse, replay
from pqv2x.recording import STATES
from pqv2x.report.replay import replay_content
from pqv2x.results.reading import load_recording
from straight_roads import write_roads

ODD_NAME = '</script><b>big</b> & "slow"'
EXPERIMENT = """
format = 1
preset = "europe"
seed = [1, 2]
security.backend = "modelled"
output.trace = true
verdict.warmup = 2
{place}
[[case]]
security.scheme = "ecdsa"
[[case]]
name = '{name}'
security.scheme = "pqc"
security.signature = "ML-DSA-44"
{more}
"""


@pytest.fixture(scope="module", autouse=True)
def without_figures():
    """They would be most of these tests' time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pqv2x.report.page._chapter", lambda *_: ())
        yield


def perform(folder, place, more=""):
    (folder / "study.toml").write_text(EXPERIMENT.format(place=place, name=ODD_NAME, more=more))
    return pqv2x.run(folder / "study.toml", out=folder / "out", jobs=1, progress=False)


@pytest.fixture(scope="module")
def highway(tmp_path_factory):
    place = "duration = 5\ntraffic = { vehicles = 24, length = 800 }"
    return perform(
        tmp_path_factory.mktemp("highway"), place, '[[case]]\nsecurity.scheme = "stride"'
    )


@pytest.fixture(scope="module")
def junction(tmp_path_factory):
    """Two cars reach the crossing after 7 s. ML-DSA's five frames seldom all get through."""
    folder = tmp_path_factory.mktemp("junction")
    roads = [((-200, 0), (200, 0)), ((0, -200), (0, 200))]
    write_roads(folder, roads, [(0, 102, 14), (1, 102, 14)])
    place = """scenario = "roads.sumocfg"
duration = 8
traffic.begin = 0
protocol.braking_rate = 0
radio.frame_error_curve = "0:0.4 200:0.4"
"""
    return perform(folder, place)


def stored(folder):
    """The analysis's replay, and its clips by run."""
    found = json.loads((folder / "analysis.json").read_text())["replay"]
    return found, {clip["run"]: clip for scene in found["scenes"] for clip in scene["clips"]}


def opened(page):
    page.click("#replay > summary")
    expect(page.locator(".replay-now b").first).to_be_visible()
    return page.locator(".replay-panel").all()


def cars(panel):
    """The state of each car that is drawn with one, by name."""
    pairs = "cars => cars.map(car => [car.dataset.name, car.dataset.state])"
    return dict(panel.locator("[data-state]").evaluate_all(pairs))


def click_car(page, panel, name):
    car = panel.locator(f'[data-name="{name}"]')
    car.scroll_into_view_if_needed()
    box = car.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def names(folder, run):
    stations = pqv2x.load(folder, "stations")["stations"]
    return stations[stations["run"] == run].set_index("station")["name"].to_dict()


def table(panel):
    return [row.locator("td").all_inner_texts() for row in panel.locator("tbody tr").all()]


def test_it_opens_with_today_beside_the_scheme_that_falls_furthest(highway, open_alone):
    (found, clips), runs = stored(highway), pqv2x.load(highway, ())["runs"].set_index("run")
    assert set(clips) == set(runs.index[runs["seed"] == 1])
    assert {path.parent.name for path in highway.glob("runs/*/replay.*")} == set(clips)
    assert list(runs.loc[found["opening"], "security.scheme"]) == ["ecdsa", "pqc"]
    page = open_alone(highway)
    panels = opened(page)
    for panel, run, trust in zip(panels, found["opening"], (0, 1), strict=True):
        whole_run = runs.loc[run, ["tracked_share", "tracked_share_quantum_safe"][trust]]
        tracked = clips[run]["shares"][trust]["tracked"]
        assert tracked == pytest.approx(whole_run, abs=0.02)
        expect(panel.locator(".replay-score b")).to_have_text(f"{tracked:.1%}")
        expect(panel.locator(".replay-score")).to_contain_text(["classical", "quantum-safe"][trust])
        expect(panel.locator(".replay-facts")).to_contain_text(f"{whole_run:.1%}")
    expect(panels[1].locator(".replay-shares")).to_contain_text("congestion control")
    assert panels[1].locator("option:checked").text_content() == ODD_NAME

    page.select_option(".replay [name=trust]", "1")
    expect(panels[0].locator(".replay-score b")).to_have_text("0.0%")
    assert set(cars(panels[0]).values()) == {"classical"}

    panels[1].locator("select").select_option(index=2)
    [stride] = set(clips) - set(found["opening"])
    expect(panels[1]).to_have_attribute("data-run", stride)
    tracked = clips[stride]["shares"][1]["tracked"]
    expect(panels[1].locator(".replay-score b")).to_have_text(f"{tracked:.1%}")


def test_a_clicked_car_shows_its_neighbours_as_time_is_scrubbed_and_played(highway, open_alone):
    page = open_alone(highway)
    page.set_viewport_size({"width": 390, "height": 800})
    panels, runs = opened(page), stored(highway)[0]["opening"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    name_of, chosen = names(highway, runs[0]), sorted(cars(panels[0]))[0]
    click_car(page, panels[0], chosen)
    for number in (8, 11):
        page.locator(".replay-player input").fill(f"{number / 10:g}")
        for panel, run, trust in zip(panels, runs, (0, 1), strict=True):
            frame = load_recording(highway, run).frames[number]
            rows = np.frombuffer(frame.states, np.uint8).reshape(len(frame.receivers), -1)
            row = rows[[name_of[each] for each in frame.receivers].index(chosen)] >> 4 * trust & 15
            states = {name_of[n]: STATES[s] for n, s in zip(frame.stations, row, strict=True) if s}
            assert cars(panel) == states
            counts = Counter(states.values())
            tracks = f"tracks {counts.pop('tracked', 0)} of {len(states)} "
            expect(panel.locator(".replay-now b")).to_contain_text(tracks)
            stale = panel.locator(".replay-now span").all_inner_texts()
            assert sorted(int(each.split()[0]) for each in stale) == sorted(counts.values())
        expect(page.locator(".replay output")).to_have_text(f"{frame.time:.1f} s")

    page.click(".replay-player button")
    expect(page.locator(".replay output")).to_have_text(f"{stored(highway)[1][run]['ends']:.1f} s")
    expect(page.locator(".replay-player button")).to_have_text("Play")


def test_a_braking_warning_is_followed_to_a_clicked_car(highway, open_alone):
    page, (found, clips) = open_alone(highway), stored(highway)
    panels, tables = opened(page), pqv2x.load(highway, ["events", "messages", "receptions"])
    page.get_by_role("button", name="Braking warning").click()
    page.select_option(".replay [name=story]", index=0)
    chosen = sorted(name for name, state in cars(panels[1]).items() if state == "warned")[0]
    click_car(page, panels[1], chosen)
    for panel, run, trust in zip(panels, found["opening"], (0, 1), strict=True):
        own = {name: rows[rows["run"] == run] for name, rows in tables.items()}
        count = clips[run]["warnings"][0]
        score = f"{count['warned'][trust]} of {count['receivers']}"
        expect(panel.locator(".replay-score b")).to_have_text(score)
        assert list(cars(panel).values()).count("warned") == count["warned"][trust]

        [sender] = own["events"].query(f"event == 'braked' and time == {count['began']}")["station"]
        [receiver] = (n for n, name in names(highway, run).items() if name == chosen)
        heard = own["receptions"].query(
            f"kind == 'braking-denm' and sender == {sender} and receiver == {receiver}"
        )
        after_ms = 1000 * (heard[["made", "signed", "done"]].to_numpy() - count["began"])
        verified = np.array([row for row in table(panel) if row[-1][0].isdigit()], float)
        assert verified[:, [0, 1, 4]] == pytest.approx(after_ms, abs=0.051)
        assert (np.diff(verified) >= 0).all()

    page.locator(".replay-player input").fill("0")
    assert set(cars(panels[0]).values()) == {"unaware"}


def test_a_town_opens_with_a_junction_conflict_that_went_worse(junction, open_alone):
    page, (found, clips) = open_alone(junction), stored(junction)
    panels, tables = opened(page), pqv2x.load(junction, "receptions")
    expect(page.get_by_role("button", name="Junction conflict", pressed=True)).to_be_visible()
    side = page.locator(".replay [name=story]").evaluate("choice => choice.selectedIndex")
    assert [each.locator(".replay-score b").inner_text() for each in panels] == [
        "In time",
        "Too late",
    ]
    for panel, run, trust in zip(panels, found["opening"], (0, 1), strict=True):
        conflicts, row = clips[run]["conflicts"], tables["runs"].set_index("run").loc[run]
        warned = np.mean([each["warned"][trust] for each in conflicts])
        assert warned == row[["conflict_warned_share", "conflict_warned_share_quantum_safe"][trust]]
        seconds = re.findall(r"[\d.]+(?=\xa0s)", panel.locator(".replay-facts").text_content())
        leads = filter(None, (conflicts[side]["needed_lead"], conflicts[side]["lead"][trust]))
        assert seconds == [f"{each:.2f}" for each in leads]

    conflict = load_recording(junction, found["opening"][0]).conflicts[side]
    accepted = tables["receptions"].query(
        f"run == '{found['opening'][0]}' and receiver == {conflict.receiver} "
        f"and outcome == 'accepted' and {conflict.found} <= made and done < {conflict.due}"
    )
    assert panels[0].locator(".replay-timeline circle").count() == len(accepted) > 2
    last = accepted.iloc[-1]
    page.locator(".replay-player input").fill(
        f"{np.ceil(100 * (last['made'] - conflict.due)) / 100:g}"
    )
    made, *_, verified = table(panels[0])[-1]
    assert made == f"{conflict.due - last['made']:.2f} s"
    assert float(verified) == pytest.approx(1000 * (last["done"] - last["made"]), abs=0.051)


def test_past_the_limit_the_opening_pair_is_kept_and_the_rest_counted(highway, monkeypatch):
    monkeypatch.setattr(replay, "MOST_BYTES", 1)
    shown = replay_content(analyse(highway))["recorded"]
    assert set(shown["recordings"]) == set(stored(highway)[0]["opening"])
    assert shown["clips_left_out"] == 1


def test_a_single_run_has_one_panel_and_blames_its_own_rate(tmp_path, open_alone):
    """At one message a second, the rate itself leaves neighbours stale."""
    settings = {"traffic": {"vehicles": 6, "length": 200}, "duration": 4, "protocol.rate": 1}
    settings["radio.congestion_control"] = "reactive"
    folder = pqv2x.run("free-space", settings, out=tmp_path / "out", progress=False)
    [panel] = opened(open_alone(folder))
    expect(panel.locator(".replay-now")).to_contain_text("of 5 within")
    expect(panel.locator(".replay-shares")).to_contain_text("no recent message was made")
