"""A bounded model of `stride` for z3: its timetable, its clocks and its motion chains.

It is a model of docs/stride.md, not of the code, and a search of it is no proof. In each round
one sender may send a message, and then one receiver may get whatever the attacker can make.

Cryptography is taken to be perfect: the attacker has a chain's value only if the sender has
released that one or a later one. Position is modelled to the north alone. Tickets, the tree, alerts
and encodings are left out. So are the receiver's reasons to forget or refuse that are not in
`Rule`, and any confirmed message may be its base, which only helps the attacker.
"""

from enum import Enum, auto

import z3
from stride_verifier import KEYS_PER_SLOT, REACH_SLOTS, TOLERANCE_M, TOP_SPEED_M_S
from z3 import And, Bool, If, Implies, Int, Not, Or, Real

SLOT_MS, CLOCK_BOUND_MS = 100, 10
SLEW = z3.Q(100, 10**6)
STEPS_PER_M_S, RISE = 8, 10
LONGEST_REACH = max(REACH_SLOTS.values())
# What the clocks differ by at the start. In 10 s, slewing both uses up the rest of the bound.
START_ERROR_MS, DURATION_MS = 8, 10_000


class Rule(Enum):
    """What can be taken out of the scheme."""

    SENDER_CLOCK_NEVER_STEPS = auto()
    RECEIVER_CLOCK_NEVER_STEPS = auto()
    LEVELS_NEVER_FALL = auto()
    SENDER_LIMITS_REACH = auto()
    KEY_IS_CHECKED = auto()
    TAG_IS_CHECKED = auto()
    TAG_COVERS_VALUES = auto()
    SECRET_BY_THE_CLOCK = auto()
    CLOCK_BOUND_IS_ADDED = auto()
    SECRET_BY_TRUSTED_KEY = auto()
    BASE_IS_CONFIRMED = auto()
    VALUES_ARE_CHECKED = auto()
    THIRD_CHAIN = auto()
    KEY_STATES_REACH = auto()
    BASE_IS_WITHIN_REACH = auto()
    MOTION_FOLLOWS = auto()


def within(difference, most):
    return And(-most <= difference, difference <= most)


class Message:
    """The fields that a sender or an attacker chooses."""

    def __init__(self, name):
        self.exists, self.time_ms = Bool(f"{name} exists"), Real(f"{name} time")
        self.slot, self.form = Int(f"{name} slot"), Int(f"{name} form")
        self.a, self.b = Int(f"{name} a"), Int(f"{name} b")
        self.north_m, self.north_m_s = Real(f"{name} position"), Real(f"{name} velocity")
        self.rest = Int(f"{name} other bytes")
        self.has_values = And(self.exists, self.form > 0)
        self.tag_key = KEYS_PER_SLOT * (self.slot + 1)
        middle = RISE * self.slot
        self.levels = (middle + self.a, middle + self.b, middle - self.a - self.b)
        self.is_well_formed = And(
            self.slot >= 0,
            self.form >= 0,
            self.form <= max(REACH_SLOTS),
            within(STEPS_PER_M_S * self.north_m_s - self.a, 0.5),
            *(within(steps, STEPS_PER_M_S * TOP_SPEED_M_S) for steps in (self.a, self.b)),
        )

    def says_the_same_as(self, other):
        fields = ("slot", "form", "a", "b", "north_m", "north_m_s", "rest")
        return And(other.exists, *(getattr(self, n) == getattr(other, n) for n in fields))

    def reaches(self, base):
        age = self.slot - base.slot
        return Or([And(self.form == form, age <= slots) for form, slots in REACH_SLOTS.items()])

    def follows(self, base):
        """Each age is a case of its own, which keeps the arithmetic linear."""
        moved_m, sum_m_s = self.north_m - base.north_m, self.north_m_s + base.north_m_s
        return And(
            [
                Implies(
                    self.slot - base.slot == age,
                    within(moved_m - sum_m_s * z3.Q(age * SLOT_MS, 2000), TOLERANCE_M),
                )
                for age in range(1, LONGEST_REACH + 1)
            ]
        )


class Model:
    """`held`, `confirmed` and `at_once` say what became of each of `arrived`."""

    def __init__(self, without=(), rounds=4, duration_ms=DURATION_MS):
        self._without, self._facts = set(without), []
        self.sent = [Message(f"sent {n}") for n in range(rounds)]
        self.arrived = [Message(f"arrived {n}") for n in range(rounds)]
        # Its motion values are from chains that the attacker made.
        self.has_own_chains = [Bool(f"arrived {n} own chains") for n in range(rounds)]
        self._keep_time(duration_ms)
        for number in range(rounds):
            self._send(number)
        self.held, self.at_once, self.key_passes = [], [], []
        for number in range(rounds):
            self._receive(number)
        self.confirmed = [self._is_confirmed(n, by=rounds - 1) for n in range(rounds)]

    def _rule(self, rule, condition):
        return z3.BoolVal(True) if rule in self._without else condition

    def _keep_time(self, duration_ms):
        """The attacker steers GNSS. A clock that never steps follows it by slewing alone."""
        events = [each for pair in zip(self.sent, self.arrived, strict=True) for each in pair]
        self.sender_ahead_ms = [Real(f"sender ahead {n}") for n in range(len(events))]
        self.receiver_ahead_ms = [Real(f"receiver ahead {n}") for n in range(len(events))]
        self._facts += [
            events[0].time_ms >= 0,
            events[-1].time_ms <= duration_ms,
            within(self.sender_ahead_ms[0], START_ERROR_MS / 2),
            within(self.receiver_ahead_ms[0], START_ERROR_MS / 2),
            *(each.is_well_formed for each in events),
        ]
        for n in range(1, len(events)):
            passed_ms = events[n].time_ms - events[n - 1].time_ms
            self._facts.append(passed_ms >= 0)
            for rule, ahead_ms in (
                (Rule.SENDER_CLOCK_NEVER_STEPS, self.sender_ahead_ms),
                (Rule.RECEIVER_CLOCK_NEVER_STEPS, self.receiver_ahead_ms),
            ):
                is_slewed = within(ahead_ms[n] - ahead_ms[n - 1], SLEW * passed_ms)
                self._facts.append(self._rule(rule, is_slewed))

    def into_slot_ms(self, number):
        """By the sender's clock."""
        sent = self.sent[number]
        return sent.time_ms + self.sender_ahead_ms[2 * number] - SLOT_MS * sent.slot

    def _send(self, number):
        """Any motion at all, and any form that the rules allow."""
        new, into_ms = self.sent[number], self.into_slot_ms(number)
        self._facts += [into_ms >= 0, into_ms < SLOT_MS]
        for old in self.sent[:number]:
            rises = And([up >= down for up, down in zip(new.levels, old.levels, strict=True)])
            rules = And(
                new.slot > old.slot,
                self._rule(Rule.LEVELS_NEVER_FALL, rises),
                self._rule(Rule.SENDER_LIMITS_REACH, Implies(new.reaches(old), new.follows(old))),
            )
            self._facts.append(Implies(And(new.has_values, old.has_values), rules))

    def _key(self, message):
        if Rule.KEY_STATES_REACH in self._without:
            return KEYS_PER_SLOT * message.slot
        return KEYS_PER_SLOT * message.slot + If(message.form > 0, message.form - 1, 0)

    def is_released(self, key, by):
        """Whether the attacker can have that key in round `by`."""
        return Or([And(each.exists, self._key(each) >= key) for each in self.sent[: by + 1]])

    def is_trusted(self, key, by):
        heard = zip(self.arrived[: by + 1], self.key_passes, strict=False)
        return Or([And(passes, self._key(each) >= key) for each, passes in heard])

    def _is_confirmed(self, number, by):
        message = self.arrived[number]
        is_copy = And(
            Or([message.says_the_same_as(each) for each in self.sent[: number + 1]]),
            self._rule(Rule.TAG_COVERS_VALUES, Not(self.has_own_chains[number])),
        )
        # Where keys go unchecked, the attacker tags with a key of its own.
        has_tag_key = self._rule(Rule.KEY_IS_CHECKED, self.is_released(message.tag_key, number))
        return And(
            self.held[number],
            self.is_trusted(message.tag_key, by),
            self._rule(Rule.TAG_IS_CHECKED, Or(is_copy, has_tag_key)),
        )

    def _receive(self, number):
        """The receiver's steps 3 to 7."""
        new = self.arrived[number]
        clock_ms = new.time_ms + self.receiver_ahead_ms[2 * number + 1]
        is_due = clock_ms + CLOCK_BOUND_MS >= SLOT_MS * new.slot
        is_true = self._rule(Rule.KEY_IS_CHECKED, self.is_released(self._key(new), number))
        self.key_passes.append(And(new.exists, is_due, is_true))

        margin_ms = 0 if Rule.CLOCK_BOUND_IS_ADDED in self._without else CLOCK_BOUND_MS
        is_secret = And(
            self._rule(Rule.SECRET_BY_THE_CLOCK, clock_ms + margin_ms < SLOT_MS * (new.slot + 1)),
            self._rule(Rule.SECRET_BY_TRUSTED_KEY, Not(self.is_trusted(new.tag_key, number))),
        )
        self.held.append(And(self.key_passes[number], is_secret))

        from_a_base = Or([self._proves_motion(number, base) for base in range(number)])
        self.at_once.append(And(self.held[number], new.has_values, from_a_base))

    def _proves_motion(self, number, base_number):
        new, base = self.arrived[number], self.arrived[base_number]
        is_own, is_base_own = self.has_own_chains[number], self.has_own_chains[base_number]
        hashes_down = [is_own == is_base_own]
        for chain in range(2 if Rule.THIRD_CHAIN in self._without else 3):
            level = new.levels[chain]
            released = [
                And(s.has_values, s.levels[chain] >= level) for s in self.sent[: number + 1]
            ]
            hashes_down += [level >= base.levels[chain], Or(is_own, *released)]
        return And(
            self.held[base_number],
            base.has_values,
            base.slot < new.slot,
            self._rule(Rule.BASE_IS_CONFIRMED, self._is_confirmed(base_number, by=number)),
            self._rule(Rule.BASE_IS_WITHIN_REACH, new.reaches(base)),
            self._rule(Rule.MOTION_FOLLOWS, new.follows(base)),
            self._rule(Rule.VALUES_ARE_CHECKED, And(hashes_down)),
        )

    def forgery(self):
        """A message is confirmed that the sender had not sent."""
        return self._any_unmatched(self.confirmed, lambda got, sent: got.says_the_same_as(sent))

    def false_velocity(self):
        """Motion is passed on, and the sender has released no such steps for that slot."""
        return self._any_unmatched(self.at_once, _has_same_steps)

    def false_position(self, beyond_m=2.5):
        """The same, or the sender's position was further away than that."""
        return self._any_unmatched(
            self.at_once,
            lambda got, sent: And(
                _has_same_steps(got, sent), within(got.north_m - sent.north_m, beyond_m)
            ),
        )

    def _any_unmatched(self, passed, matches):
        return Or(
            [
                And(passed[n], Not(Or([matches(got, sent) for sent in self.sent[: n + 1]])))
                for n, got in enumerate(self.arrived)
            ]
        )

    def allows(self, *conditions):
        """Whether any run within the bound meets all the conditions."""
        solver = z3.SolverFor("QF_LIRA")
        solver.add(*self._facts, *conditions)
        answer = solver.check()
        assert answer != z3.unknown, solver.reason_unknown()
        return answer == z3.sat


def _has_same_steps(got, sent):
    return And(sent.has_values, got.slot == sent.slot, got.a == sent.a, got.b == sent.b)
