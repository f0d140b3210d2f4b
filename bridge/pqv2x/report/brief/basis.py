"""What a brief rests on, and what must alarm its reader. The full report has each in detail."""

from collections.abc import Iterable, Iterator

from pqv2x.analysis import Analysis, words
from pqv2x.analysis.naming import listed
from pqv2x.analysis.study import Study
from pqv2x.report.caveats import alarm
from pqv2x.report.wording import counted, spaced, span

_MAX_NAMED = 3


def alarms(analysis: Analysis) -> Iterator[str]:
    if missing := alarm(analysis, "missing-runs"):
        yield missing
    for notice in analysis.notices:
        if notice.code == "forged":
            yield (
                f"Cars trusted an attacker's messages under {_named(analysis, notice.values)}. "
                "Against that attacker, “quantum-safe” is only a claim."
            )
        elif notice.code == "drifting":
            yield (
                f"Do not quote the figures for {_named(analysis, notice.values)}: the runs behind "
                "them had not settled."
            )
    checks = analysis.today.checks if analysis.today else ()
    if names := [analysis.points.schemes[c.design].name for c in checks if c.agrees is False]:
        yield (
            f"Do not rely on the figures for {listed(names, _MAX_NAMED)}: a check with real "
            "cryptography gave another result."
        )


def _named(analysis: Analysis, values: dict[str, list[str]]) -> str:
    ids, points = analysis.study.configurations["scheme_id"], analysis.points
    found = map(points.of, ids.index[ids.isin(values["scheme_ids"])])
    return listed((points.schemes[each.scheme].name for each in found if each), _MAX_NAMED)


def rests_on(analysis: Analysis, assumes: Iterable[str]) -> Iterator[str]:
    study = analysis.study
    codes = [each.code for each in analysis.notices]
    yield _setup(study)
    yield from assumes
    if "awareness" in study.protocols:
        yield spaced(
            "The measures and pass marks are this tool's own. They say how well cars hear each "
            "other, and not how many crashes are avoided.",
            "Among buildings most neighbours never meet, so few are tracked under any scheme."
            if "buildings" in codes
            else "",
        )
    estimated = "Some computing times are estimates." if "estimated-costs" in codes else ""
    yield spaced(_cryptography(analysis), estimated)
    if ours := [e.family or e.name for e in analysis.points.schemes if e.is_unreviewed]:
        if analysis.migration:
            years = (year for each in analysis.migration.record.timelines for year in each.years)
            ours = [words.SCHEMES[each.scheme].title for each in years if each.is_unreviewed]
        yield f"Designed by this tool's makers, and reviewed by nobody: {listed(ours, _MAX_NAMED)}."
    unsteady = sum(len(each.runs) for each in analysis.notices if each.code == "unsteady")
    warnings = codes.count("warning")
    if doubts := spaced(
        f"{counted(unsteady, 'run')} had not settled." if unsteady else "",
        "The runs do not say whether they had settled." if "steadiness-unknown" in codes else "",
        f"The full report has {counted(warnings, 'warning')}." if warnings else "",
    ):
        yield doubts


def _setup(study: Study) -> str:
    roads, radios, devices = (
        listed(_described(study, key), _MAX_NAMED)
        for key in ("scenario", "radio.preset", "device.profile")
    )
    seeds = study.configurations["seeds"]
    repeats = f"Each case ran {span(seeds)} times, in different random traffic."
    if seeds.max() == 1:
        repeats = "Each case ran once, so nothing shows how much of this is chance."
    return (
        f"{words.capitalised(counted(len(study.runs), 'simulated run'))}, and no road test. "
        f"Road: {roads}. Radio: {radios.replace(' radio', '')}. Computer: {devices}. {repeats}"
    )


def _described(study: Study, key: str) -> Iterator[str]:
    values = study.configurations[key].dropna().unique()
    for value in values:
        is_only_file = len(values) == 1 and words.is_own_file(key, value)
        yield "the study's own" if is_only_file else words.setting(key, value)


def _cryptography(analysis: Analysis) -> str:
    modelled = analysis.study.configurations["modelled"]
    if not modelled.any():
        return "Cryptography was real, and its time was charged to the simulated computer."
    extent = "" if modelled.all() else " in some runs"
    said = f"Cryptography was modelled{extent}: real sizes and times, without the mathematics."
    checks = analysis.today.checks if analysis.today else ()
    if checks and all(each.agrees and not each.still_modelled for each in checks):
        said += " One run of each scheme with real cryptography agreed."
    return said
