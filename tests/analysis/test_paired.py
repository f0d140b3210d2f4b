"""The paired comparison's intervals and verdicts, on made-up runs whose truth is known."""

import math
import random
from statistics import fmean

import pytest
from pqv2x.analysis.paired import (
    Verdict,
    estimate,
    is_too_close_to_call,
    looks_up_to,
    paired_result,
)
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


LOOKS = looks_up_to(20)


def comparisons(draw, counted_looks=4, gives_up=True, repeats=400):
    """The last look of each of many comparisons, whose seeds' differences come from `draw`."""
    rng = random.Random(1)
    for _ in range(repeats):
        shares = [0.5 + draw(rng) for _ in range(LOOKS[-1])]
        for seeds in LOOKS:
            result = tracked(shares[:seeds], [0.5] * seeds, counted_looks)
            is_close = is_too_close_to_call(result.judged, (), LOOKS[-1] - seeds, counted_looks)
            if result.is_settled or (gives_up and is_close and result.verdict is Verdict.UNDECIDED):
                break
        yield result


def covered_share(true, sd, counted_looks):
    results = comparisons(lambda rng: rng.gauss(true, sd), counted_looks)
    differences = (result.judged[0].difference for result in results)
    return fmean(each.low <= true <= each.high for each in differences)


@pytest.mark.parametrize(("true", "sd"), [(0, 0.004), (0, 0.012), (-0.02, 0.01), (-0.11, 0.03)])
def test_intervals_cover_the_truth_however_early_they_stop(true, sd):
    assert covered_share(true, sd, counted_looks=len(looks_up_to(20))) >= 0.95


def test_ordinary_intervals_would_not():
    assert covered_share(-0.02, 0.01, counted_looks=1) < 0.94


def test_a_scheme_at_the_margin_gets_half_the_seeds_and_no_more_verdicts():
    def outcome(gives_up):
        results = list(comparisons(lambda rng: rng.gauss(-0.02, 0.03), gives_up=gives_up))
        decided = fmean(result.verdict is not Verdict.UNDECIDED for result in results)
        return fmean(result.judged[0].seeds for result in results), decided

    (seeds, wrong), (most_seeds, most_wrong) = outcome(True), outcome(False)
    assert seeds < most_seeds / 2
    assert wrong <= most_wrong <= 0.05


def test_a_rare_large_loss_seldom_passes_for_as_today():
    """One event in twenty loses 40 points, which puts the truth at the margin.

    The seeds are then far from normal, and 13% of comparisons meet no such event in ten of them.
    """

    def draw(rng):
        return rng.gauss(0, 0.01) - fmean(0.4 * (rng.random() < 0.05) for _ in range(4))

    assert fmean(result.verdict is Verdict.AS_TODAY for result in comparisons(draw)) < 0.2


def test_a_scheme_that_equals_today_is_seldom_given_up():
    results = comparisons(lambda rng: rng.gauss(0, 0.015))
    assert fmean(result.verdict is Verdict.AS_TODAY for result in results) > 0.9


def test_a_higher_limit_tries_for_longer_and_three_seeds_never_give_up():
    gaps = (-0.035, -0.025, -0.015, -0.005, 0.005)
    five = tracked([0.9 + gap for gap in gaps], [0.9] * 5, looks=4).judged
    three = tracked([0.87, 0.88, 0.89], [0.9] * 3, looks=4).judged
    assert [is_too_close_to_call(five, (), more, 4) for more in (15, 195)] == [True, False]
    assert not is_too_close_to_call(three, (), 2, 4)


def test_pairing_removes_what_the_seeds_share():
    baseline = [0.70, 0.95, 0.80]
    result = tracked([share - 0.005 for share in baseline], baseline)
    assert (result.verdict, result.is_settled) == (Verdict.AS_TODAY, True)
    assert result.judged[0].value.margin > 0.2


@pytest.mark.parametrize(
    ("gaps", "verdict", "is_settled"),
    [
        ((-0.019, -0.020, -0.021), Verdict.UNDECIDED, False),
        ((-0.05, -0.06, -0.07), Verdict.WORSE, True),
        ((-0.30, -0.33, -0.36), Verdict.WORSE, True),
        ((0.02, 0.03, 0.04), Verdict.AS_TODAY, False),
        ((0.01, 0.02, 0.03, 0.04, 0.05), Verdict.AS_TODAY, False),
        ((0.01, 0.05) * 5, Verdict.AS_TODAY, True),
    ],
)
def test_a_verdict_needs_the_whole_interval(gaps, verdict, is_settled):
    result = tracked([0.9 + gap for gap in gaps], [0.9] * len(gaps))
    assert (result.verdict, result.is_settled) == (verdict, is_settled)


@pytest.mark.parametrize(
    ("warned", "has_failed"),
    [((0.84, 0.85, 0.86), False), ((0.5, 0.6, 0.9), False), ((0.6, 0.7, 0.65), True)],
)
def test_a_clear_failure_is_surely_worse_and_far_below(warned, has_failed):
    todays = runs("today", tracked_share=[0.9] * 3, warned_share=[0.9] * 3)
    own = runs("own", tracked_share=[0.9] * 3, warned_share=warned)
    assert paired_result(own, todays, False, 1).has_clearly_failed is has_failed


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
