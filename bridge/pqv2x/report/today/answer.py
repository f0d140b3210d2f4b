"""A comparison's answer in sentences, and what it rests on."""

from collections.abc import Iterator, Sequence

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.naming import listed, setting_text
from pqv2x.analysis.paired import (
    FAR_BELOW,
    SHARES,
    TOLERANCE,
    TRACKED,
    Verdict,
)
from pqv2x.analysis.today import AgainstToday, Outcome, RealCheck, Stop
from pqv2x.report.exhibit import Finding
from pqv2x.report.today.names import SHARE_NAMES, blocks, name, subject_of, verdict_word, where
from pqv2x.report.wording import counted, number, percent, spaced

QUESTION = "Which schemes keep traffic as safe as today?"


def headline(found: AgainstToday) -> str:
    rows = [row for block in blocks(found) for row in block.rows]
    rivals = grouped(
        (r for r in rows if not found.design(r[0]).is_today), lambda r: r[0].pair.design
    )
    if not rivals:
        return "Only today's ECDSA was run. Set security.scheme to compare another with it."
    if any(each.pair.stop in (Stop.UNFINISHED, Stop.RUN_FAILED) for each in found.outcomes):
        return "The comparison did not finish: repeat the command."
    places = grouped(found.outcomes, lambda each: repr((each.pair.conditions, each.pair.level)))
    extent = "in all the traffic tried" if places[1:] else where(places[0][:1])
    good = [
        name(found, found.design(own[0][0]))
        for own in rivals
        if all(each.verdict is Verdict.AS_TODAY for row in own for each in row)
    ]
    if good:
        return f"{listed(good)} {'is' if len(good) == 1 else 'are'} as safe as today {extent}."
    is_open = any(
        all(each.verdict is not Verdict.WORSE for row in own for each in row) for own in rivals
    )
    return f"No scheme {'was shown to be' if is_open else 'is'} as safe as today {extent}."


def findings(found: AgainstToday) -> list[Finding]:
    """Each design's result in words, those that are most often as today first."""
    rows = [row for block in blocks(found) for row in block.rows]
    rows.sort(key=lambda row: (found.design(row[0]).is_today, -len(_with(row, Verdict.AS_TODAY))))
    return [Finding(subject_of(found, row[0]), spaced(*_sentences(found, row))) for row in rows]


def _with(row: Sequence[Outcome], verdict: Verdict) -> list[Outcome]:
    return [each for each in row if each.verdict is verdict]


def _sentences(found: AgainstToday, row: Sequence[Outcome]) -> Iterator[str]:
    design = found.design(row[0])
    if (good := _with(row, Verdict.AS_TODAY)) and not design.is_today:
        yield f"As today {where(good)}."
    if worse := _with(row, Verdict.WORSE):
        worst = min(worse, key=lambda each: _worst_share(each)[1])
        share, difference = _worst_share(worst)
        extent = f"up to {-100 * difference:.1f}" if worse[1:] else f"{-100 * difference:.1f}"
        cause = f" What gave out: {worst.gave_out}." if worst.gave_out else ""
        yield f"Worse {where(worse)}, by {extent} points of the {SHARE_NAMES[share]} share.{cause}"
    if undecided := _with(row, Verdict.UNDECIDED):
        yield f"Undecided {where(undecided)}."
    if unsteady := _with(row, Verdict.UNSTEADY):
        yield f"No verdict {where(unsteady)}, where runs never settled."
    if empty := _with(row, Verdict.NO_DATA):
        yield f"No vehicle had a neighbour in range {where(empty)}."
    if any(each.pair.stop is Stop.SKIPPED for each in row):
        yield "It clearly failed, so it was not run in denser traffic."
    if judged := [each for each in row if each.meets_target is not None]:
        target = f"the {percent(judged[0].target)} target"
        if all(each.held_to_target != each.judged for each in judged):
            target += " for conflicts"
        met = [each for each in judged if each.meets_target]
        missed = [each for each in judged if not each.meets_target]
        if met and missed:
            yield f"Meets {target} {where(met)}, and misses it {where(missed)}."
        else:
            extent = where(judged) if len(judged) < len(row) else "throughout" if row[1:] else ""
            yield spaced("Meets" if met else "Misses", target, extent) + "."
        if doubtful := [each for each in judged if each.target_in_doubt]:
            yield f"The target is within the seeds' noise {where(doubtful)}."
    if design.is_unreviewed:
        yield "It is our own design, and nobody has reviewed it."
    if not (design.quantum_safe or design.is_today):
        yield "It is not quantum-safe, so any trust counts."


def _worst_share(outcome: Outcome) -> tuple[str, float]:
    """The tracked share if that is worse, as it is the less noisy, and else the worst one."""
    worse = {s: d.difference.mean for s in SHARES if (d := outcome.of(s)) and d.is_worse}
    share = TRACKED if TRACKED in worse else min(worse, key=worse.__getitem__)
    return share, worse[share]


def sensitivity_findings(found: AgainstToday) -> list[Finding]:
    said = []
    for own in grouped(found.varied, lambda each: subject_of(found, each)):
        sentences = []
        for alike in grouped(own, lambda each: each.pair.level):
            given = found.as_given(alike[0])
            changed = [each for each in alike if each.verdict is not given.verdict]
            head = f"{str(given.verdict).capitalize()} {where([given])}"
            others = [
                f"{verdict_word(found, same[0]).rstrip('*')} with "
                + listed((each.pair.assumption for each in same), len(same))
                for same in grouped(changed, lambda each: each.verdict)
            ]
            held = f"{head} under all {counted(len(alike), 'other assumption')}."
            sentences.append(f"{head}, but {'; '.join(others)}." if others else held)
        said.append(Finding(subject_of(found, own[0]), spaced(*sentences)))
    skipped = found.record.not_repeated.items()
    return said + [Finding(f"Not repeated with {what}", why) for what, why in skipped]


def disagreement(found: AgainstToday) -> str:
    """Blank unless real cryptography gave another result than the modelled backend."""
    return spaced(
        *(
            f"Do not rely on the figures for {_checked(found, check)}: with real cryptography it "
            f"tracked {percent(check.shares[1])} with messages of {number(check.message_bytes[1])} "
            f"B, and modelled {percent(check.shares[0])} with {number(check.message_bytes[0])} B. "
            "Repeat this with --set security.backend=real."
            for check in found.checks
            if check.agrees is False
        )
    )


def _checked(found: AgainstToday, check: RealCheck) -> str:
    return name(found, found.record.designs[check.design])


def notes(found: AgainstToday) -> Iterator[str]:
    """What the answer rests on, and what the tables' marks mean."""
    record, outcomes = found.record, found.outcomes
    yield (
        f"A scheme is as today if it is surely no more than {number(100 * TOLERANCE)} points below "
        "ECDSA on each share, and worse if it is surely further below on one."
    )
    if len(record.looks) == 1:
        yield f"Intervals are 95%, over {record.looks[0]} paired seeds."
    else:
        yield (
            f"Paired seeds were added, up to {record.looks[-1]}, until there was a verdict. The "
            "95% intervals allow for that, and --seeds gives narrower ones."
        )
        if close := sum(each.pair.stop is Stop.TOO_CLOSE for each in outcomes):
            yield (
                f"{counted(close, 'result')} stopped early as undecided, as {record.looks[-1]} "
                "seeds would probably have given no verdict either. A higher --max-seeds tries "
                "for longer."
            )
        if wide := sum(each.pair.stop is Stop.LAST_LOOK for each in outcomes):
            yield f"{counted(wide, 'result')} reached that limit, which --max-seeds raises."
    if any(each.pair.stop is Stop.SKIPPED for each in outcomes):
        yield (
            f"A scheme that was surely worse, with a share over {number(100 * FAR_BELOW)} points "
            "below ECDSA's, was not run in denser traffic. Naming states with --set traffic.state "
            "runs them."
        )
    if any(each.held_to_target != each.judged for each in outcomes):
        yield "Among buildings the target is for conflicts alone: most pairs in range never meet."
    if any(each.target_in_doubt and each.meets_target is not None for each in outcomes):
        yield "The mark ? means that the target lies within the interval."
    if any(each.unsteady_runs for each in outcomes):
        yield "The mark * means that some of the runs were still drifting."
    if record.baseline:
        changed = ", ".join(
            f"{key}={setting_text(value)}" for key, value in record.baseline.items()
        )
        yield f"Today's ECDSA was given {changed}."
    elif keys := listed(key for design in record.designs for key in design.named_by):
        yield f"Today's ECDSA keeps the deployment's own {keys}, unless --baseline sets another."
    yield from _check_notes(found)


def _check_notes(found: AgainstToday) -> Iterator[str]:
    if not found.checks:
        return
    said = "Cryptography was modelled: real sizes and charged times, without the maths."
    if agreed := [check for check in found.checks if check.agrees]:
        gap = max(abs(check.shares[0] - check.shares[1]) for check in agreed)
        which = (
            "each scheme" if agreed == found.checks else listed(_checked(found, c) for c in agreed)
        )
        result = (
            f"within {100 * gap:.1f} points of its modelled twin"
            if gap >= 0.0005
            else "as its modelled twin did"
        )
        said += f" One run of {which} with real cryptography tracked {result}."
    if unchecked := [_checked(found, check) for check in found.checks if check.agrees is None]:
        said += f" Not checked with real cryptography: {listed(unchecked)}."
    if stand_ins := listed(check.still_modelled for check in found.checks if check.still_modelled):
        said += f" {stand_ins} has no implementation here, and stayed modelled."
    yield said
