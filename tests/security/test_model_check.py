"""A bounded model check of `stride`. It searches short runs of a model, and is no proof."""

from functools import cache
from itertools import pairwise

import pytest
from stride_model import CLOCK_BOUND_MS, SLOT_MS, Model, Rule
from z3 import And, Implies, Not, Or

# Rounds of one message sent and one received. Position takes the solver far longer.
ROUNDS = {Model.forgery: 6, Model.false_velocity: 4, Model.false_position: 3}
STEPPING_CLOCKS = (Rule.SENDER_CLOCK_NEVER_STEPS, Rule.RECEIVER_CLOCK_NEVER_STEPS)
WHAT_EACH_RULE_STOPS = {
    Rule.SENDER_CLOCK_NEVER_STEPS: Model.forgery,
    Rule.RECEIVER_CLOCK_NEVER_STEPS: Model.forgery,
    Rule.KEY_IS_CHECKED: Model.forgery,
    Rule.TAG_IS_CHECKED: Model.forgery,
    Rule.SECRET_BY_THE_CLOCK: Model.forgery,
    Rule.CLOCK_BOUND_IS_ADDED: Model.forgery,
    Rule.LEVELS_NEVER_FALL: Model.false_velocity,
    Rule.TAG_COVERS_VALUES: Model.false_velocity,
    Rule.BASE_IS_CONFIRMED: Model.false_velocity,
    Rule.VALUES_ARE_CHECKED: Model.false_velocity,
    Rule.THIRD_CHAIN: Model.false_velocity,
    Rule.SENDER_LIMITS_REACH: Model.false_position,
    Rule.KEY_STATES_REACH: Model.false_position,
    Rule.BASE_IS_WITHIN_REACH: Model.false_position,
    Rule.MOTION_FOLLOWS: Model.false_position,
}


@cache
def without(*rules, rounds=3):
    return Model(rules, rounds)


@pytest.mark.parametrize("attack", ROUNDS)
def test_with_every_rule_no_attack_is_found(attack):
    model = without(rounds=ROUNDS[attack])
    assert not model.allows(attack(model))


@pytest.mark.parametrize(("rule", "attack"), WHAT_EACH_RULE_STOPS.items())
def test_without_a_rule_an_attack_is_found(rule, attack):
    model = without(rule)
    assert model.allows(attack(model))


def rewind(model):
    """Both clocks go back together, so they always agree, and the receiver hears every key."""
    sender, receiver = model.sender_ahead_ms, model.receiver_ahead_ms
    return [
        *(ours == theirs for ours, theirs in zip(sender, receiver, strict=True)),
        *(later <= earlier for earlier, later in pairwise(sender)),
        *(
            Implies(model.is_released(each.tag_key, n), model.is_trusted(each.tag_key, n))
            for n, each in enumerate(model.arrived)
        ),
    ]


@pytest.mark.parametrize(
    ("removed", "is_found"),
    [
        ((*STEPPING_CLOCKS, Rule.SECRET_BY_TRUSTED_KEY), True),
        (STEPPING_CLOCKS, False),
        ((Rule.SECRET_BY_TRUSTED_KEY,), False),
    ],
)
def test_rewind_is_found_only_without_both_rules_against_it(removed, is_found):
    model = without(*removed)
    assert model.allows(*rewind(model), model.forgery()) == is_found


def test_an_attacker_that_withholds_a_key_rewinds_any_clock_that_steps():
    model = without(*STEPPING_CLOCKS)
    clocks = zip(model.sender_ahead_ms, model.receiver_ahead_ms, strict=True)
    assert model.allows(*(ours == theirs for ours, theirs in clocks), model.forgery())


def test_harvest_is_found_if_the_senders_clock_steps():
    """It jumps ahead for one message. At every other moment, every clock is right."""
    model = without(Rule.SENDER_CLOCK_NEVER_STEPS)
    others_ms = [*model.sender_ahead_ms, *model.receiver_ahead_ms]
    jump_ms = others_ms.pop(2)
    assert model.allows(jump_ms > 0, *(ahead == 0 for ahead in others_ms), model.forgery())


def test_a_patient_spoofer_forges_despite_every_rule():
    """The page admits this: given time, slewing takes the clocks beyond their bound."""
    model = Model(rounds=3, duration_ms=11_000)
    assert model.allows(model.forgery())


def test_a_position_can_be_moved_by_nearly_the_bound():
    """Along one axis the bound is 1 m + 1 m + 0.125 m/s × 3.5 s / 2, or 2.22 m."""
    model = without()
    assert model.allows(model.false_position(beyond_m=2.2))


def test_every_honest_run_is_accepted():
    """Otherwise a receiver that refused everything would pass the first test."""
    model, honest = without(), []
    for n, (sent, got) in enumerate(zip(model.sent, model.arrived, strict=True)):
        honest += [
            sent.has_values,
            model.into_slot_ms(n) <= SLOT_MS - 10 - 2 * CLOCK_BOUND_MS,
            got.exists,
            got.says_the_same_as(sent),
            got.time_ms < sent.time_ms + 10,
            Not(model.has_own_chains[n]),
        ]
    honest += [later.reaches(earlier) for earlier, later in pairwise(model.sent)]
    accepted = And(*model.confirmed[:-1], *model.at_once[1:])
    assert model.allows(*honest)
    assert not model.allows(*honest, Not(accepted))
    assert not model.allows(*honest, Or(model.at_once[0], model.confirmed[-1]))
