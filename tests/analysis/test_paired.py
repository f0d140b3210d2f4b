"""The paired comparison's intervals and verdicts, on made-up runs whose truth is known."""

import math
import random

import pytest
from pqv2x.analysis.paired import Verdict, estimate, looks_up_to, paired_result
from pqv2x.measure.notices import notice, notice_columns


def runs(name, **columns):
    rows = zip(*columns.values(), strict=True)
    return [
        {"run": f"{name}{n}", **dict(zip(columns, row, strict=True))} for n, row in enumerate(rows)
    ]


def tracked(shares, baseline, looks=1):
    own, todays = runs("own", tracked_share=shares), runs("today", tracked_share=baseline)
    return paired_result(own, todays, False, looks)


def test_one_look_gives_students_interval():
    found = estimate([0.90, 0.92, 0.94], looks=1)
    assert (found.mean, found.margin) == pytest.approx((0.92, 4.3027 * 0.02 / math.sqrt(3)), 1e-4)


def test_the_last_look_is_the_limit():
    assert [looks_up_to(most) for most in (2, 10, 50)] == [[2], [3, 5, 10], [3, 5, 10, 20, 40, 50]]


def covered_share(true, sd, counted_looks):
    rng, looks, covered, repeats = random.Random(1), looks_up_to(20), 0, 400
    for _ in range(repeats):
        shares = [0.5 + rng.gauss(true, sd) for _ in range(looks[-1])]
        for seeds in looks:
            result = tracked(shares[:seeds], [0.5] * seeds, counted_looks)
            if result.is_settled:
                break
        difference = result.judged[0].difference
        covered += difference.low <= true <= difference.high
    return covered / repeats


@pytest.mark.parametrize(("true", "sd"), [(0, 0.004), (0, 0.012), (-0.02, 0.01), (-0.11, 0.03)])
def test_intervals_cover_the_truth_however_early_they_stop(true, sd):
    assert covered_share(true, sd, counted_looks=len(looks_up_to(20))) >= 0.95


def test_ordinary_intervals_would_not():
    assert covered_share(0, 0.012, counted_looks=1) < 0.94


def test_pairing_removes_what_the_seeds_share():
    baseline = [0.70, 0.95, 0.80]
    result = tracked([share - 0.005 for share in baseline], baseline)
    assert (result.verdict, result.is_settled) == (Verdict.AS_TODAY, True)
    assert result.judged[0].value.margin > 0.2


@pytest.mark.parametrize(
    ("gaps", "verdict", "is_settled"),
    [
        ((-0.019, -0.020, -0.021), Verdict.UNDECIDED, False),
        ((-0.049, -0.050, -0.051), Verdict.WORSE, True),
        ((-0.05, -0.06, -0.07), Verdict.WORSE, False),
        ((-0.30, -0.33, -0.36), Verdict.WORSE, True),
        ((0.02, 0.03, 0.04), Verdict.AS_TODAY, False),
    ],
)
def test_a_verdict_needs_the_whole_interval(gaps, verdict, is_settled):
    result = tracked([0.9 + gap for gap in gaps], [0.9] * 3)
    assert (result.verdict, result.is_settled) == (verdict, is_settled)


def test_seeds_that_agree_exactly_still_leave_doubt():
    assert tracked([1.0] * 3, [1.0] * 3).judged[0].difference.low < 0


@pytest.mark.parametrize(("each", "verdict"), [(10, Verdict.UNDECIDED), (100, Verdict.AS_TODAY)])
def test_a_few_conflicts_that_all_went_well_prove_little(each, verdict):
    columns = {"tracked_share": [0.9] * 3, "conflict_warned_share": [1.0] * 3}
    own, todays = (runs(name, **columns, conflicts=[each] * 3) for name in ("own", "today"))
    result = paired_result(own, todays, False, 1)
    assert result.judged[1].difference.low == pytest.approx(-3 / (3 * each), 0.01)
    assert result.verdict is verdict


def test_a_quantum_safe_share_is_set_against_the_classical_one():
    own = runs("own", tracked_share=[0.9] * 3, tracked_share_quantum_safe=[0.6] * 3)
    todays = runs("today", tracked_share=[0.9] * 3, tracked_share_quantum_safe=[0.0] * 3)
    result = paired_result(own, todays, quantum_safe=True, looks=1)
    assert result.judged[0].difference.mean == pytest.approx(-0.3)
    assert result.verdict is Verdict.WORSE
    assert paired_result(own, todays, quantum_safe=False, looks=1).verdict is Verdict.AS_TODAY


def test_late_warnings_alone_make_a_scheme_worse_and_one_seed_of_them_decides_nothing():
    todays = runs("today", tracked_share=[0.9] * 3, warned_share=[0.9] * 3)
    for warned, verdict in (([0.5] * 3, Verdict.WORSE), ([0.9, None, math.nan], Verdict.UNDECIDED)):
        own = runs("own", tracked_share=[0.9] * 3, warned_share=warned)
        assert paired_result(own, todays, False, 1).verdict is verdict


def test_runs_that_never_settled_are_not_called_as_today():
    adrift = notice_columns([notice("never-settled", added=56.0)])["notices"]
    own = runs("own", tracked_share=[0.9] * 3, notices=[adrift, "[]", "[]"])
    result = paired_result(own, runs("today", tracked_share=[0.9] * 3), False, 1)
    assert (result.verdict, result.is_settled) == (Verdict.UNSTEADY, True)
