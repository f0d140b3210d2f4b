"""The sentence for each of an analysis's notices."""

from typing import NamedTuple

from pqv2x.analysis import Analysis
from pqv2x.analysis.capacity import CapacityEstimate
from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.grouping import StudyNotice
from pqv2x.analysis.naming import MODELLED_MARK, listed
from pqv2x.analysis.study import Study
from pqv2x.measure.notices import in_words
from pqv2x.report.wording import counted, levels

MAX_OF_A_KIND = 20

_KINDS = {
    "failed": "Failed",
    "modelled": "Modelled",
    "own-extension": "Our extension",
    "buildings": "Buildings",
    "unsteady": "Not steady",
    "steadiness-unknown": "Drift unknown",
    "one-seed": "One seed",
    "estimated-costs": "Estimated",
    "warning": "Warning",
    "note": "Note",
}
_SENTENCES = {
    "failed": "{error}",
    "warning": "{notices}",
    "note": "{notices}",
    "modelled": f"Schemes marked {MODELLED_MARK} ran with security.backend=modelled, which keeps "
    "the sizes and the charged times, and skips the maths.",
    "own-extension": "Under etsi and wave, the headers, the IEEE 1609.2 envelope, ECDSA tickets, "
    "CAMs, DENMs and BSMs are the standards'. Every post-quantum field, the extension that carries "
    "it, split messages, and BTP port 60000 and PSID 16000 for other messages are our own, and in "
    "no standard.",
    "buildings": "Among buildings most pairs in range never meet, so the tracked share is low even "
    "on an empty channel. pqv2x compare also judges the vehicles that are on a collision course.",
    "unsteady": "Delivery, load or backlog drifted in the measured window: see steady in runs.csv.",
    "steadiness-unknown": "These runs do not say whether they were steady, so they may show a "
    "start-up transient.",
    "one-seed": "A result from one seed has no interval. Add seeds with --set seed=1,2,3,4,5.",
    "estimated-costs": "The profile {profile} has no measurement of these costs, so they are "
    "assumed, or scaled from the default profile: {costs}.",
    "drifting": "Not steady: the verdict on {scheme_ids} rests on runs in which delivery, load or "
    "backlog was still drifting, so the ranking may not last. Lengthen verdict.warmup and "
    "duration, or give neither, so that each run warms up for as long as it needs.",
    "forged": "Forged: receivers trusted an attacker's messages under {scheme_ids}. There, "
    '"quantum-safe" is only what the scheme claims, and does not hold against that attacker. '
    "pqv2x attack shows which attacks a label covers.",
    "missing-runs": "{missing} of {of} {fate}.{rest}",
    # About one capacity.
    "rests-on-unsteady": "Not steady: {runs} of the {of} it rests on.",
    "never-settled": "No verdict: its runs were not steady even after the longest warm-up.",
    "rough": "The share collapses between these densities: try more in the gap.",
    "also-missed": "It also missed the target at {densities}.",
    "met-again": "It missed the target at {densities}, and met it again at {met}.",
    "judged-by-delivery": "Only delivery has a deadline, so the search judged delivery.",
    "follows-density": "Changed along with density: {keys}.",
    "warmup-lengthened": "The warm-up was lengthened by up to {added_s:.3g} s.",
    "latest-begin": "Density came from traffic.scale, at the latest traffic.begin, {begin_s:g} s.",
    # Only searches of earlier releases hold this one.
    "late-window": "Runs began at {begin_s:g} s: set traffic.begin to a time when the roads have "
    "filled.",
    "not-repeated": "Not repeated with {assumption}: {error}",
    "unfinished": "The search did not finish: repeat the command.",
    "run-failed": "The search stopped early, as a run failed.",
    "roads-full": "The roads are full: more demand adds few vehicles.",
    "old-note": "{text}",
    "too-few-seeds": "After {seeds} seeds, the interval is still wider than {width:.0%}.",
}


class Caveat(NamedTuple):
    kind: str
    text: str
    applies_to: str = ""


def sentence(notice: StudyNotice, study: Study) -> str:
    values = dict(notice.values)
    for name, value in notice.values.items():
        if name == "scheme_ids":
            values[name] = listed(study.scheme_names[scheme] for scheme in value)
        elif name in ("densities", "met"):
            values[name] = levels(study, value)
        elif name == "notices":
            values[name] = in_words(value)
        elif name == "of":
            values[name] = counted(value, "run")
        elif isinstance(value, list):
            values[name] = ", ".join(value)
    if notice.code == "missing-runs":
        all_failed = values["failed"] == values["missing"]
        values["fate"] = "failed" if all_failed else "failed or did not finish"
        values["rest"] = " Every figure leaves them out." if study.finished else ""
    return _SENTENCES[notice.code].format_map(values)


def note(estimate: CapacityEstimate, study: Study) -> str:
    return " ".join(sentence(notice, study) for notice in estimate.notices)


def alarm(analysis: Analysis, code: str) -> str:
    """The sentence of a notice that stands by itself; blank if there is no such notice."""
    return " ".join(sentence(n, analysis.study) for n in analysis.notices if n.code == code)


def caveat(notice: StudyNotice, study: Study) -> Caveat:
    if notice.code == "failed":
        names = [study.manifest["failed"][run]["label"] or run for run in notice.runs]
    else:
        concerned = study.runs["configuration"][study.runs["run"].isin(notice.runs)]
        named_by = "conditions" if notice.code == "note" else "scheme"
        names = list(concerned.map(study.configurations[named_by]))
    extent = f"{counted(len(names), 'run')}: {listed(names, 4)}"
    if notice.code != "failed" and len(names) == len(study.runs):
        extent = "every run"
    return Caveat(_KINDS[notice.code], sentence(notice, study), extent)


def caveats(analysis: Analysis) -> list[Caveat]:
    found = []
    for alike in grouped((n for n in analysis.notices if n.code in _KINDS), lambda n: n.code):
        found += [caveat(notice, analysis.study) for notice in alike[:MAX_OF_A_KIND]]
        if rest := alike[MAX_OF_A_KIND:]:
            found.append(Caveat(found[-1].kind, f"{len(rest)} more are in analysis.json."))
    return found
