"""Notices are stored as data, and become English in one place."""

import json
from pathlib import Path
from string import Formatter

import pqv2x
import pytest
from pqv2x.measure import notices
from pqv2x.measure.notices import Notice, in_words, notice, notice_columns, read_notices
from pqv2x.results.record import RunRecord
from pqv2x.results.upgrade import upgraded

RELEASED = Path(__file__).parents[1] / "released"
SENTENCES = notices.WARNINGS | notices.NOTES


@pytest.mark.parametrize("code", SENTENCES)
def test_each_code_survives_storage_and_has_a_sentence(code):
    names = [name for _, name, _, _ in Formatter().parse(SENTENCES[code]) if name]
    made = notice(code, **dict.fromkeys(names, 7))
    columns = notice_columns([made])
    assert read_notices(columns["notices"]) == [made]
    assert columns["warnings"] == (str(made) if code in notices.WARNINGS else "")
    assert str(made).count("7") >= len(names)


def test_a_notice_without_its_code_or_values_is_refused_and_a_stored_one_is_shown():
    for code in ("no-such-code", "checks-dropped"):
        with pytest.raises(KeyError):
            notice(code)
    assert "from-the-future" in str(Notice("from-the-future", {"count": 1}))


def test_notices_that_differ_only_in_numbers_merge():
    few, many, other = (
        notice("messages-unsent", count=count, reason=reason)
        for count, reason in ((90, "no_slot"), (1200, "no_slot"), (90, "failed_access"))
    )
    assert few.subject == many.subject != other.subject
    assert in_words([many, few]).startswith("90 to 1,200 messages")


def test_a_run_stores_the_notices_of_every_layer_and_a_stepped_one_has_the_same(tmp_path):
    settings = {
        "seed": 1, "duration": 1, "traffic.vehicles": 2, "traffic.length": 100,
        "traffic.scale": 2, "attack.rate": 5, "rsu.x": 0, "rsu.y": 9000,
        "radio.preset": "lte-v2x", "radio.fading": "nakagami",
    }  # fmt: skip
    pqv2x.run("free-space", settings, out=tmp_path, report=False, progress=False)
    (run,) = pqv2x.load(tmp_path, [])["runs"].to_dict("records")
    stored = {each["code"]: each["values"] for each in json.loads(run["notices"])}
    assert {"idle-without", "station-off-map", "rsu-unheard", "fading-twice"} <= set(stored)
    assert stored["vehicles-scaled"] == {"vehicles": 2, "scaled": 4}
    assert "(0, 9000)" in run["warnings"] and run["notes"] not in run["warnings"]
    with pqv2x.simulate("free-space", settings) as stepped:
        assert stepped.finish()["runs"]["notices"].item() == run["notices"]


def test_the_first_release_s_runs_get_the_columns_that_it_implied():
    runs = pqv2x.load(RELEASED / "9778ca7/results", [])["runs"]
    cells = runs[["protocol_family", "failed_waiting_share", "notices"]].drop_duplicates()
    assert cells.to_numpy().tolist() == [["awareness", 0, "[]"]]


def test_an_earlier_release_s_sentences_become_notices_that_say_the_same():
    said = ["1,200 messages were not sent: ML-DSA-44 is slow.", "It took 0.25 s at (100, 9000)."]
    record = RunRecord("r", {}, {"warnings": " ".join(said)}, 0, ["RSU at 0 m."], "m")
    found = read_notices(upgraded(record).summary["notices"])
    assert list(map(str, found)) == [*said, "RSU at 0 m."]
    assert [each.is_warning for each in found] == [True, True, False]
    assert 1200 in found[0].values.values()
