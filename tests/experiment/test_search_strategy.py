"""The search's choices, on curves whose true capacity is known."""

import math

import numpy as np
import pytest
from pqv2x.analysis.crossing import Rule, crossing, interval
from pqv2x.analysis.grouping import MIN_SEEDS
from pqv2x.experiment import schema
from pqv2x.experiment.search.grid import SearchGrid
from pqv2x.experiment.search.strategy import Sample, Search

VERIFIED, CONFIRMED = "verified_pdr", "confirmed_pdr"
GRIDS = {"traffic.vehicles": SearchGrid.around("traffic.vehicles", 100)}


def new_search(key="traffic.vehicles", first=100, **more):
    grid = GRIDS.get(key) or SearchGrid.around(key, first)
    options = {"width": 0.15, "max_seeds": 40} | more
    return Search(key, grid, first, (VERIFIED, CONFIRMED), 0.9, **options)


def searched(delivery, key="traffic.vehicles", first=100, noise=0.0, lot=0, **more):
    """`delivery(value)` gives the true share, or that and whether it is unsteady."""
    search = new_search(key, first, **more)

    def samples(value, seeds):
        share, unsteady = (*np.atleast_1d(delivery(value)), False)[:2]
        shares = np.random.default_rng([lot, abs(hash(value))]).normal(share, noise, seeds)
        vehicles = value if key == "traffic.vehicles" else math.nan
        return [Sample({VERIFIED: s, CONFIRMED: 0}, bool(unsteady), vehicles) for s in shares]

    return finish(search, samples)


def finish(search, samples):
    steps, answers = search.steps(), None
    try:
        while True:
            answers = [samples(*request) for request in steps.send(answers)]
    except StopIteration:
        return search


def ends(search):
    enough_seeds = {v: p for v, p in sorted(search.points.items()) if len(p.samples) >= MIN_SEEDS}
    means, margins = np.array([point.delivery(VERIFIED) for point in enough_seeds.values()]).T
    levels = np.array(list(enough_seeds))
    miss = crossing(levels, means, 0.9, Rule.FIRST_MISS).first_miss
    return interval(levels, means - margins, means + margins, 0.9, Rule.FIRST_MISS, miss)


def channel(capacity):
    return lambda vehicles: 1 / (1 + (vehicles / capacity) ** 2 / 9)


def test_its_interval_is_narrow_enough_and_covers_the_truth_although_it_chose_when_to_stop():
    truths = np.geomspace(30, 400, 150)
    searches = [searched(channel(truth), noise=0.014, lot=n) for n, truth in enumerate(truths)]
    low, high = np.array([ends(search) for search in searches], dtype=float).T
    found = np.array([search.capacity for search in searches])
    assert np.mean((low <= truths) & (truths <= high)) >= 0.93
    assert ((high - low) / found).max() <= 0.15
    assert np.abs(found / truths - 1).max() < 0.1
    assert np.mean([sum(len(p.samples) for p in s.points.values()) for s in searches]) < 40


def test_four_seeds_that_agree_by_chance_do_not_end_a_careful_search():
    def samples(vehicles, seeds):
        luck = [0.025] * 4 + [-0.025] * 4 + [0] * seeds
        shares = [channel(42)(vehicles) + each for each in luck[:seeds]]
        return [Sample({VERIFIED: share, CONFIRMED: 0}, False) for share in shares]

    careful, rough = (finish(new_search(width=width), samples) for width in (0.15, 0.2))
    assert careful.capacity == pytest.approx(42, rel=0.01)
    assert rough.capacity == pytest.approx(48, rel=0.02)


def test_a_cliff_is_cornered_between_neighbouring_values():
    search = searched(lambda vehicles: 0.99 if vehicles < 235 else 0.3)
    assert {231, 237} & set(search.points) and search.capacity == pytest.approx(235, rel=0.03)


def test_no_seeds_are_spent_on_runs_that_never_settle():
    search = searched(lambda vehicles: (channel(150)(vehicles), True), noise=0.03)
    assert max(len(point.samples) for point in search.points.values()) == MIN_SEEDS


def test_it_says_when_the_seeds_ran_out():
    search = searched(channel(150), noise=0.05, max_seeds=6)
    assert search.notices[VERIFIED].values == {"seeds": 6, "width": 0.15}


@pytest.mark.parametrize(
    ("key", "first", "delivery", "increasing", "answer"),
    [
        ("radio.tx_power_dbm", 23, lambda dbm: 0.9 + (dbm + 4) / 300, True, -4),
        ("protocol.payload", 150, lambda size: 1 - size / 7000, False, 700),
        ("protocol.rate", 10, lambda rate: 1 - rate / 25, False, 2.5),
        ("security.pqc_share", 1, lambda share: 0.93 - share / 10, False, 0.3),
    ],
)
def test_it_finds_out_which_way_a_key_helps(key, first, delivery, increasing, answer):
    search = searched(lambda value: delivery(value), key, first)
    assert (search.increasing[VERIFIED], search.capacity) == (increasing, pytest.approx(answer))


def dipping(middle, half_width, depth):
    """A share of 0.98 but for a dip, which is a triangle over the logarithm of the value."""
    return lambda value: 0.98 - depth * max(0, 1 - abs(math.log(value / middle)) / half_width)


@pytest.mark.parametrize("first", [20, 100, 400, 1400])
def test_it_finds_the_first_miss_from_wherever_it_starts(first):
    search = searched(dipping(400, 1, 0.16), first=first, can_run=lambda vehicles: vehicles < 1500)
    assert search.capacity == pytest.approx(400 / math.exp(0.5), rel=0.01)


def test_a_narrow_dip_between_two_leaps_is_found():
    search = searched(dipping(320, 0.4, 0.12), can_run=lambda vehicles: vehicles < 1500)
    assert search.capacity == pytest.approx(320 / math.exp(0.4 / 3), rel=0.02)


@pytest.mark.parametrize("first", [0.5, 1])
def test_a_migration_that_dips_in_the_middle_is_tried_all_the_way(first):
    search = searched(lambda share: 0.75 + 0.4 * abs(share - 0.5), "security.pqc_share", first)
    assert search.capacity == pytest.approx(0.125)
    assert {0, 0.2, 0.4, 0.6, 0.8} < set(search.points)
    assert len(search.points[1].samples) == MIN_SEEDS


def test_each_measure_has_its_own_direction():
    def samples(dbm, seeds):
        return [
            Sample({VERIFIED: 0.9 - (dbm - 30) / 500, CONFIRMED: 0.9 + (dbm - 8) / 500}, False)
        ] * seeds

    search = finish(new_search("radio.tx_power_dbm", 23), samples)
    assert search.increasing == {VERIFIED: False, CONFIRMED: True}
    judged = [value for value, point in search.points.items() if len(point.samples) >= MIN_SEEDS]
    assert min(judged) < 8 and max(judged) > 30


def test_it_stops_at_what_can_run():
    search = searched(lambda *_: 1.0, can_run=lambda vehicles: vehicles <= 320)
    assert search.capacity == max(search.points) == 316


def test_it_stops_where_more_demand_adds_no_vehicles():
    search = new_search("traffic.scale", 1)
    finish(
        search,
        lambda scale, seeds: (
            [Sample({VERIFIED: 1, CONFIRMED: 0}, False, min(scale, 2) * 300)] * seeds
        ),
    )
    assert search.capacity == max(search.points) == 3.98
    assert search.notices[VERIFIED].code == "roads-full"


def test_a_scheme_that_waits_for_keys_is_searched_for_confirmed_delivery_alone():
    def samples(vehicles, seeds):
        shares = {VERIFIED: 0, CONFIRMED: channel(160)(vehicles)}
        return [Sample(shares, False, vehicles, verifies_late=True)] * seeds

    search = finish(new_search(), samples)
    assert (min(search.points), search.capacity) == (40, pytest.approx(160, rel=0.01))


def test_a_scheme_that_never_meets_the_target_ends_at_the_emptiest_road_that_can_be_judged():
    search = searched(lambda vehicles: math.nan if vehicles < 2 else 0.5)
    assert search.capacity == 2


@pytest.mark.parametrize(
    "key",
    [
        key
        for key, field in schema.FIELDS.items()
        if {int, float} & {*schema.alternatives(field.annotation)}
    ],
)
def test_every_numeric_key_has_a_rising_grid_of_values_that_it_takes(key):
    default = schema.FIELDS[key].default
    values = list(
        SearchGrid.around(key, default if isinstance(default, int | float) else 100).strides
    )
    assert len(values) > 1 and values == sorted(values)
    assert [schema.checked_value(key, value) for value in values] == values
