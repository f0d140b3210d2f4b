"""The verdicts under one set of conditions, in words."""

import pandas as pd

from pqv2x.report import wording
from pqv2x.report.causes import in_a_sentence
from pqv2x.report.crossing import Status
from pqv2x.report.forgeries import although_forged
from pqv2x.report.measures import CONFIRMED, listed, number, percent, span
from pqv2x.report.wording import Verdict

_NO_VERDICT = "message had a receiver within range, so there is no verdict"


def sentences(rows: pd.DataFrame) -> list[str]:
    """All that there is to say, the most telling first."""
    verified, confirmed = _ranked(rows)
    if not verified:
        return [f"No {_NO_VERDICT}."]
    if rows["densities_tried"].max() == 1:
        return _at_one_density(verified, confirmed)
    if wording.headline(verified[0]) == "value":
        return [_threshold(verdict) for verdict in _met_in_either_way(verified, confirmed)]
    return list(filter(None, _over_density(verified, confirmed)))


def clause(rows: pd.DataFrame) -> str:
    """The gist, for where several sets of conditions must share the answer."""
    verified, confirmed = _ranked(rows)
    if not verified:
        return f"no {_NO_VERDICT}"
    if rows["densities_tried"].max() == 1:
        shares = [f"{_share(verdict)} with {verdict['scheme']}" for verdict in verified]
        return f"the share verified in time is {listed(shares, 4)}"
    if wording.headline(verified[0]) == "value":
        return _thresholds(_met_in_either_way(verified, confirmed))
    today, safe = _ecdsa(verified) or _secured(verified)[0], _leaders(confirmed)
    met = wording.carried(today)
    first = f"carries {_amount(today)}" if met else "misses the target at every density tried"
    if not safe:
        return f"{today['scheme']} {first}, and quantum-safe delivery meets the target nowhere"
    second = f"quantum-safe delivery reaches {_amount(safe[0])} with {_names(safe)}"
    return f"{today['scheme']} {first}, and {second}{although_forged(safe)}"


def _ranked(rows: pd.DataFrame) -> tuple[list[Verdict], list[Verdict]]:
    """The verdicts on verified and on confirmed delivery, each with the best first."""
    pairs = [pair for pair in wording.ranked(rows) if pair[0]["status"] != Status.NO_DATA]
    return [pair[0] for pair in pairs], sorted((pair[1] for pair in pairs), key=wording.rank)


def _over_density(verified: list[Verdict], confirmed: list[Verdict]) -> list[str]:
    short = [f"{v['scheme']} ({v['gave_out_first']})" for v in verified if not wording.is_met(v)]
    unlike = len({wording.message_rate(verdict) for verdict in verified} - {""}) > 1
    rates = span(verdict["message_rate"] for verdict in verified)
    return [
        _most_verified(_secured(verified)),
        _most_confirmed(confirmed, _ecdsa(verified)),
        f"Verified delivery falls short at every density tried with {listed(short, 4)}."
        * bool(short),
        f"These are not like for like: congestion control left vehicles {rates} CAMs a second."
        * unlike,
    ]


def _most_verified(secured: list[Verdict]) -> str:
    if not (leaders := _leaders(secured)):
        return ""
    best = leaders[0]
    if len(leaders) > 1:
        return f"The schemes {_names(leaders)} each carry {_amount(best)}."
    name = f"{best['scheme']} ({best['security_label']})"
    start = f"Of the secured schemes, {name} carries the most:"
    start = start if len(secured) > 1 else f"The scheme {name} carries"
    cause = best["gave_out_first"] and f", limited by {in_a_sentence(best['gave_out_first'])}"
    return f"{start} {_amount(best)}{cause}."


def _most_confirmed(confirmed: list[Verdict], ecdsa: Verdict | None) -> str:
    if not (leaders := _leaders(confirmed)):
        return "Quantum-safe delivery meets the target at no density tried."
    best, ratio = leaders[0], ""
    if ecdsa and _is_known(best) and _is_known(ecdsa):
        ratio = f", {best['vehicles'] / ecdsa['vehicles']:.0%} of what {ecdsa['scheme']} carries"
    return (
        f"Quantum-safe delivery reaches {_amount(best)} with {_names(leaders)}"
        f"{ratio}{although_forged(leaders)}."
    )


def _met_in_either_way(verified: list[Verdict], confirmed: list[Verdict]) -> list[Verdict]:
    """A scheme that waits for keys is never verified in time, and has only the other verdict."""
    later = {verdict["series"]: verdict for verdict in confirmed if wording.is_met(verdict)}
    return [v if wording.is_met(v) else later.get(v["series"], v) for v in verified]


def _threshold(verdict: Verdict) -> str:
    key, start = verdict["over"], f"For {_judged(verdict)}, "
    tried = f"from {number(verdict['lowest_tried'])} to {number(verdict['highest_tried'])}"
    every = f"every {key} tried{_mark(verdict)}, {tried}"
    cause = in_a_sentence(verdict["gave_out_first"])
    if not wording.is_met(verdict):
        return f"{start}the target is missed at {every}, through {cause}."
    if verdict["status"] != Status.INTERPOLATED:
        return f"{start}the target is met at {every}."
    value = f"{_bound(verdict)} {wording.capacity_with_interval(verdict)}"
    return f"{start}{key} must be {value}; past that the main loss is {cause}."


def _thresholds(verdicts: list[Verdict]) -> str:
    def need(verdict: Verdict) -> str:
        if verdict["status"] == Status.INTERPOLATED:
            return f"{_bound(verdict)} {wording.capacity(verdict)}"
        return f"{'any' if wording.is_met(verdict) else 'no'} value tried{_mark(verdict)}"

    needs = [f"{need(verdict)} for {_judged(verdict)}" for verdict in verdicts]
    return f"the {verdicts[0]['over']} that meets the target is {listed(needs, 5)}"


def _at_one_density(verified: list[Verdict], confirmed: list[Verdict]) -> list[str]:
    def entry(verdict: Verdict) -> str:
        cause = f"; main loss: {verdict['gave_out_first']}" if verdict["gave_out_first"] else ""
        return f"{verdict['scheme']} ({_share(verdict)}{cause})"

    met = [entry(verdict) for verdict in verified if wording.carried(verdict)]
    missed = [entry(verdict) for verdict in verified if not wording.carried(verdict)]
    ways = [f"{way} by {listed(each)}" for way, each in (("met", met), ("missed", missed)) if each]
    safe = [verdict for verdict in confirmed if wording.carried(verdict)]
    vehicles = span(verdict["vehicles"] for verdict in verified)
    return [
        f"With {vehicles} vehicles, the target is {', and '.join(ways)}.",
        f"Quantum-safe delivery meets it with {_names(safe)}{although_forged(safe)}."
        if safe
        else "Quantum-safe delivery does not meet it.",
    ]


def _secured(verified: list[Verdict]) -> list[Verdict]:
    return [verdict for verdict in verified if verdict["security.scheme"] != "none"] or verified


def _ecdsa(verified: list[Verdict]) -> Verdict | None:
    return next((verdict for verdict in verified if verdict["security.scheme"] == "ecdsa"), None)


def _leaders(ranked: list[Verdict]) -> list[Verdict]:
    """Those that carry the most; none if no scheme met the target."""
    most = wording.capacity(ranked[0])
    return [v for v in ranked if wording.carried(v) and wording.capacity(v) == most]


def _is_known(verdict: Verdict) -> bool:
    return verdict["status"] == Status.INTERPOLATED and not (
        verdict["rough"] or wording.is_drifting(verdict)
    )


def _amount(verdict: Verdict) -> str:
    if verdict["rough"]:
        ends = f"{number(verdict['last_met'])} and {number(verdict['first_missed'])}"
        return f"between {ends}{_mark(verdict)} vehicles{_rate(verdict)}"
    about = "about " if verdict["status"] == Status.INTERPOLATED else ""
    return f"{about}{wording.capacity(verdict).replace('≥', 'at least')} vehicles{_rate(verdict)}"


def _share(verdict: Verdict) -> str:
    return percent(verdict["delivery"]) + _mark(verdict) + _rate(verdict)


def _names(verdicts: list[Verdict]) -> str:
    return listed([verdict["scheme"] for verdict in verdicts])


def _judged(verdict: Verdict) -> str:
    late = verdict["measure"] == CONFIRMED.column
    return f"quantum-safe delivery with {verdict['scheme']}" if late else str(verdict["scheme"])


def _bound(verdict: Verdict) -> str:
    return "at least" if verdict["higher_helps"] else "at most"


def _mark(verdict: Verdict) -> str:
    return wording.UNSTEADY_MARK if wording.is_unsteady(verdict) else ""


def _rate(verdict: Verdict) -> str:
    rate = wording.message_rate(verdict)
    return rate and f" at {rate}"
