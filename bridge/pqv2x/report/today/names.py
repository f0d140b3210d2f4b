"""What a comparison's schemes, states and results are called, and how they are arranged."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.naming import conditions_name, listed, setting_text
from pqv2x.analysis.paired import (
    CONFLICTS,
    SHARES,
    TRACKED,
    WARNED,
    Difference,
    Verdict,
)
from pqv2x.analysis.today import AgainstToday, Design, Level, Outcome, Stop
from pqv2x.report.wording import pace, spaced

SHARE_NAMES = {TRACKED: "tracked", WARNED: "warned", CONFLICTS: "conflicts warned"}
SHARE_MEANINGS = {
    TRACKED: "Tracked is the share of time for which a vehicle has a fresh, trusted message from "
    "each neighbour in range.",
    WARNED: "Warned is the share of neighbours that trust a warning of hard braking in time.",
    CONFLICTS: "Conflicts warned is the share of vehicles on a collision course that trust the "
    "other in time.",
}

STATE = "traffic.state"
_NOT_RUN = {Stop.SKIPPED: "not run", Stop.RUN_FAILED: "run failed"}


class Block(NamedTuple):
    """The outcomes under one set of conditions."""

    conditions: str
    levels: list[Outcome]
    """Today's outcome at each level."""
    rows: list[list[Outcome]]
    """Each design's, today's first."""


def blocks(found: AgainstToday) -> Iterator[Block]:
    for alike in grouped(found.outcomes, lambda each: repr(each.pair.conditions)):
        conditions = {key: setting_text(value) for key, value in alike[0].pair.conditions.items()}
        levels = [same[0] for same in grouped(alike, lambda each: each.pair.level)]
        yield Block(conditions_name(conditions), levels, grouped(alike, lambda e: e.pair.design))


def at_level(row: Sequence[Outcome], level: Outcome) -> Outcome | None:
    return next((each for each in row if each.pair.level == level.pair.level), None)


def name(found: AgainstToday, design: Design) -> str:
    """Such as `Falcon-512 (OV-Is CA)`. Designs that would share a name give all changes."""
    short = name_by(design, design.named_by)
    alike = sum(name_by(other, other.named_by) == short for other in found.record.designs)
    return short if alike == 1 else name_by(design, design.changes)


def name_by(design: Design, keys: Iterable[str]) -> str:
    if design.is_today:
        return "ECDSA today"
    scheme = {"ecdsa": "ECDSA", "pqc": "", "none": "unsigned"}.get(design.scheme, design.scheme)
    head = spaced(scheme, design.signature or "")
    authority = f"{design.ca_signature} CA" if design.ca_signature else ""
    rest = ", ".join(filter(None, [authority, assignments(design, keys)]))
    return f"{head} ({rest})" if rest else head


def assignments(design: Design, keys: Iterable[str]) -> str:
    return ", ".join(f"{key}={setting_text(design.changes[key])}" for key in keys)


def standing(design: Design) -> str:
    scheme, *algorithms = design.standings.items()
    return ". ".join(
        [
            scheme[1][:1].upper() + scheme[1][1:],
            *(f"{name}: {status}" for name, status in algorithms),
        ]
    )


def level_name(level: Level) -> str:
    value = setting_text(level.value)
    if level.key == "traffic.vehicles":
        return f"{value} vehicles"
    return value if level.key in (STATE, "scenario") else f"{level.key}={value}"


def level_heading(level: Outcome) -> str:
    """Its name, and on further lines its vehicles and their speed."""
    lines = [level_name(level.pair.level)]
    if level.seeds:
        lines += [f"{level.vehicles:.0f} vehicles", pace([level.mean_speed], [])]
    return "\n".join(dict.fromkeys(filter(None, lines)))


def where(outcomes: Sequence[Outcome]) -> str:
    """Such as `in free and busy traffic`."""
    levels = [each.pair.level for each in outcomes]
    names = [level_name(level) for level in levels]
    if levels[0].key == STATE:
        return f"in {listed('jammed' if each == 'jam' else each for each in names)} traffic"
    return f"{'in' if levels[0].key == 'scenario' else 'at'} {listed(names)}"


def verdict_word(found: AgainstToday, outcome: Outcome) -> str:
    if outcome.verdict is None:
        return _NOT_RUN.get(outcome.pair.stop, "unfinished")
    is_today = found.design(outcome).is_today and outcome.verdict is Verdict.AS_TODAY
    return ("today" if is_today else outcome.verdict) + ("*" if outcome.unsteady_runs else "")


def shares_shown(outcomes: Sequence[Outcome]) -> list[str]:
    return [share for share in SHARES if any(each.of(share) for each in outcomes)]


def in_percent(share: Difference | None) -> str:
    return f"{100 * share.value.mean:.1f}" if share else "-"


def in_points(difference: float) -> str:
    return f"{round(100 * difference, 1) + 0.0:+.1f}".replace("-", "−")


def with_margin(share: Difference | None) -> str:
    """Its difference from today, such as `−1.4 ±0.6`."""
    if share is None:
        return ""
    margin = share.difference.margin
    return spaced(
        in_points(share.difference.mean), "" if math.isnan(margin) else f"±{100 * margin:.1f}"
    )


def rate(outcome: Outcome) -> str:
    return "" if math.isnan(outcome.message_rate) else f"{outcome.message_rate:.1f} Hz"


def target_word(outcome: Outcome) -> str:
    if outcome.meets_target is None:
        return ""
    return ("met" if outcome.meets_target else "missed") + ("?" if outcome.target_in_doubt else "")


def subject_of(found: AgainstToday, outcome: Outcome) -> str:
    conditions = {key: setting_text(value) for key, value in outcome.pair.conditions.items()}
    own = name(found, found.design(outcome))
    return f"{own}, on {conditions_name(conditions)}" if conditions else own
