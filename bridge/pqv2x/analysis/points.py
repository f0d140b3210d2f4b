"""Every kind of study laid out alike: schemes, under sets of conditions, at levels along one axis.

A comparison's schemes are its designs, a search's are its finalists, and a migration's are its
strategies. A level is a traffic state, a density, a value of the swept key, or a year. All have
plain names, or those that the user gave to their cases.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from pqv2x.analysis import naming, words
from pqv2x.analysis.comparison import grouped, is_classical
from pqv2x.analysis.design import FoundDesigns
from pqv2x.analysis.migration import TimelineRecord
from pqv2x.analysis.study import SWEPT, Study
from pqv2x.analysis.timeline import Migration
from pqv2x.analysis.today import AgainstToday, Design
from pqv2x.security.claim import Guarantee

_STATE = "traffic.state"
_BACKEND = "security.backend"
_IN_EVERY_TITLE = ("security.scheme", "kem", "fleet", "security.pqc_share", "rsus")
_PROTOCOLS = {"awareness": "awareness messages", "alert": "alerts", "key-exchange": "key exchange"}
_TODAY = " (today)"


class Scheme(msgspec.Struct, frozen=True):
    name: str
    description: str = ""
    is_today: bool = False
    is_quantum_safe: bool = False
    """Whether it claims to be."""
    is_unreviewed: bool = False
    family: str = ""
    """Its name without a found design's details, or else without its algorithms' parameter sets."""


class Level(msgspec.Struct, frozen=True):
    name: str
    """Such as `busy traffic` or `bit rate 12 Mbit/s`. Blank if there is nothing to say."""
    tick: str
    """The same on an axis: `busy`, or `12 Mbit/s`."""
    value: float
    """Its place on the axis, in the unit of the axis's title."""


class Point(msgspec.Struct, frozen=True):
    """Its first three are indices."""

    scheme: int
    conditions: int
    level: int
    configuration: int | None
    """None if it was not run."""
    name: str = ""
    """The name of its case, if that is not the name of its scheme, conditions or level."""


class Points(msgspec.Struct, frozen=True, dict=True):
    schemes: list[Scheme] = []
    conditions: list[str] = []
    levels: list[Level] = []
    axis: str = ""
    """The title of the axis along which the levels lie."""
    is_ordinal: bool = False
    """Whether the levels' values give only their order."""
    points: list[Point] = []
    """A comparison's are in the order of its outcomes, a search's in that of its measurements, and
    a migration's begin with each year of each timeline."""

    @cached_property
    def _by_configuration(self) -> dict[int | None, Point]:
        return {each.configuration: each for each in self.points}

    def of(self, configuration: int) -> Point | None:
        """Of several, the last: today's own, where a strategy's early years have its runs too."""
        return self._by_configuration.get(configuration)

    def label(self, point: Point) -> str:
        return point.name or self.schemes[point.scheme].name

    def place(self, point: Point) -> str:
        """Such as `country road, 25 vehicles`."""
        names = self.conditions[point.conditions], self.levels[point.level].name
        return ", ".join(filter(None, names))


class _Entry(NamedTuple):
    scheme: int
    conditions: Mapping[str, object]
    level: Level
    configuration: int | None


_NO_LEVEL = Level("", "", 0)


def of_study(study: Study) -> Points:
    if study.runs.empty:
        return Points()
    rows: dict[Any, Any] = study.configurations.to_dict("index")
    key = study.sweep.key if study.sweep else study.searched_key
    term, ignored = words.term(key), ("modelled", _BACKEND, key if study.sweep else "")
    along = study.configurations["density"].items()
    if study.sweep:
        along = study.sweep.points.set_index("configuration")[SWEPT].items()
    identities = {n: tuple(naming.without(rows[n]["scheme_parts"], *ignored).items()) for n in rows}
    alike = grouped(rows, identities.__getitem__)
    scheme_of = {n: index for index, own in enumerate(alike) for n in own}
    entries = []
    for number, value in along:
        row: dict[str, Any] = rows[number]
        conditions = dict(naming.without(row["conditions_parts"], *ignored))
        conditions = {"protocol": row["protocol_family"], **conditions}
        level = _density(row) if row["protocol_family"] == "awareness" else _NO_LEVEL
        if key:
            if study.sweep and level.name:
                conditions["traffic.vehicles"] = round(row["density"])
            level = Level(words.setting(key, value), term.amount(value), value * term.scale)
        entries.append(_Entry(scheme_of[number], conditions, level, int(str(number))))
    # Real and modelled runs are of one scheme. Only where both ran is the backend a condition.
    if any(same[1:] for same in grouped(entries, lambda each: repr(each[:3]))):
        entries = [
            each._replace(conditions={**each.conditions, _BACKEND: backend})
            for each in entries
            for backend in [rows[each.configuration][_BACKEND]]
        ]
    classical = is_classical(study.configurations)
    first_classical = classical[classical].groupby(study.configurations["protocol_family"]).head(1)
    todays = {scheme_of[number] for number in first_classical.index}
    parts = [dict(identities[own[0]]) for own in alike]
    claims = [rows[own[0]]["quantum_claim"] for own in alike]
    entries.sort(key=lambda each: each.level.value)
    axis = term.heading if key else "Vehicles"
    return _laid_out(study, _schemes(parts, claims, todays), entries, axis, is_paired=False)


def _density(row: Mapping[str, Any]) -> Level:
    count = round(row["density"], 0 if row["density"] >= 10 else 1)
    name = f"{count:g} vehicles"
    if isinstance(state := row.get(_STATE), str):
        name = words.setting(_STATE, state)
    return Level(name, f"{count:g}", count)


def _schemes(
    parts: Sequence[naming.Parts], claims: Sequence[str], todays: set[int]
) -> list[Scheme]:
    titles = list(map(words.scheme_title, parts))
    details = [
        ({"certificates": False} if each["security.scheme"] == "raw" else {})
        | dict(naming.without(each, *_IN_EVERY_TITLE))
        for each in parts
    ]
    schemes = []
    for index, (name, own) in enumerate(zip(words.told_apart(titles, details), parts, strict=True)):
        known = words.SCHEMES.get(own["security.scheme"], words.KnownScheme("", ""))
        family = words.scheme_title(
            {**naming.respelt(own, naming.family), "security.scheme": own["security.scheme"]}
        )
        is_today = index in todays
        schemes.append(
            Scheme(
                name + (_TODAY if is_today and name == titles[index] else ""),
                "" if "kem" in own else known.description,
                is_today,
                claims[index] in (Guarantee.CONFIRMED, Guarantee.ACCEPTED),
                known.is_ours,
                family + name.removeprefix(titles[index]),
            )
        )
    return schemes


def of_comparison(study: Study, found: AgainstToday) -> Points:
    designs = found.record.designs
    titles, details = [], []
    for design in designs:
        chosen = words.settings({key: design.changes[key] for key in design.named_by})
        titles.append(_title(design) + (f" ({chosen})" if chosen else ""))
        details.append(_authority(design) | design.changes)
    names = words.told_apart(titles, details)
    schemes = [_designed(*each) for each in zip(names, designs, strict=True)]
    order = list(dict.fromkeys(each.pair.level for each in found.outcomes))
    entries = []
    for pair in (each.pair for each in found.outcomes):
        name = _traffic(pair.level.key, pair.level.value, is_alone=not order[1:])
        level = Level(name, name.removesuffix(" traffic"), order.index(pair.level))
        entries.append(_Entry(pair.design, pair.conditions, level, _ran(study, pair.runs)))
    return replace(_laid_out(study, schemes, entries, "Traffic"), is_ordinal=True)


def of_designs(study: Study, found: FoundDesigns) -> Points:
    if not found.measured:
        return of_study(study)
    designs = [each.design for each in found.record.finalists]
    changes = [_authority(each) | each.changes for each in designs]
    names = words.told_apart(list(map(_title, designs)), changes)
    schemes = []
    for name, design, own in zip(names, designs, changes, strict=True):
        scheme = _designed(
            name if design.quantum_safe or design.is_today else "Tuned ECDSA", design
        )
        description = "; ".join(filter(None, [scheme.description, words.settings(own)]))
        schemes.append(replace(scheme, description=description, family=_title(design)))
    entries = [
        _Entry(
            each.finalist,
            found.record.conditions[each.conditions],
            _NO_LEVEL,
            _ran(study, found.record.finalists[each.finalist].runs[each.conditions]),
        )
        for each in found.measured
    ]
    return _laid_out(study, schemes, entries, "", kinds=("conditions",))


def of_migration(study: Study, found: Migration) -> Points:
    strategies = grouped(found.record.timelines, lambda each: each.strategy.name)
    names = [own[0].strategy.name for own in strategies]
    schemes = [
        Scheme(name, is_unreviewed=any(year.is_unreviewed for year in own[0].years))
        for name, own in zip(_strategy_names(strategies), strategies, strict=True)
    ]
    entries, todays = [], {}
    for timeline in found.record.timelines:
        conditions = {timeline.level.key: timeline.level.value} | timeline.conditions
        today = _ran(study, (run for year in timeline.years for run in year.baseline_runs))
        for year in timeline.years:
            number = found.record.first_year + year.year
            level = Level(str(number), str(number), number)
            scheme = names.index(timeline.strategy.name)
            entries.append(_Entry(scheme, conditions, level, _ran(study, year.runs)))
            todays[repr(conditions), level] = _Entry(len(names), conditions, level, today)
    schemes.append(Scheme(f"ECDSA{_TODAY}", is_today=True))
    kinds = ("conditions", "scheme")
    return _laid_out(study, schemes, [*entries, *todays.values()], "Year", kinds=kinds)


def _strategy_names(strategies: Sequence[Sequence[TimelineRecord]]) -> list[str]:
    """One that the user did not name goes by its scheme, and by the keys that were swept."""
    names, details = [], []
    for strategy in (own[0].strategy for own in strategies):
        name, rest = strategy.name, dict(strategy.settings)
        for key, value in rest.items():
            name = name.replace(f", {key}={naming.setting_text(value)}", "")
        if strategy.schemes == {0: name} and (name == "pqc" or "security.signature" in rest):
            signature = str(rest.pop("security.signature", ""))
            name = words.scheme_title({"security.scheme": name, "algorithm": signature})
        names.append(name)
        details.append(rest)
    return words.told_apart(names, details)


def _title(design: Design) -> str:
    parts = {"security.scheme": design.scheme, "algorithm": design.signature or ""}
    return words.scheme_title(parts) + (_TODAY if design.is_today else "")


def _authority(design: Design) -> dict[str, Any]:
    is_other = design.ca_signature not in (None, design.signature)
    return {"ca_algorithm": design.ca_signature} if is_other else {}


def _designed(name: str, design: Design) -> Scheme:
    description = words.SCHEMES[design.scheme].description if design.scheme in words.SCHEMES else ""
    return Scheme(name, description, design.is_today, design.quantum_safe, design.is_unreviewed)


def _traffic(key: str, value: object, is_alone: bool) -> str:
    return "" if key == "scenario" and is_alone else words.setting(key, value)


def _ran(study: Study, runs: Iterable[str]) -> int | None:
    """The configuration of these runs, if any of them has finished."""
    return next((study.configuration_of[r] for r in runs if r in study.configuration_of), None)


def _laid_out(
    study: Study,
    schemes: list[Scheme],
    entries: Sequence[_Entry],
    axis: str,
    is_paired: bool = True,
    kinds: Sequence[str] = ("scheme", "conditions", "level"),
) -> Points:
    """`kinds` are what a case's name may stand for."""
    in_order = entries if is_paired else sorted(entries, key=lambda each: each.configuration or 0)
    sets = {repr(each.conditions): each.conditions for each in in_order}
    conditions_of = {identity: index for index, identity in enumerate(sets)}
    level_of = {each: index for index, each in enumerate(dict.fromkeys(e.level for e in entries))}
    points = [
        Point(e.scheme, conditions_of[repr(e.conditions)], level_of[e.level], e.configuration)
        for e in entries
    ]
    conditions = _conditions_names(list(sets.values()), has_traffic="level" not in kinds)
    found = Points(schemes, conditions, list(level_of), axis, False, points)
    given = study.manifest.get("case_names") or {}
    cases = {study.configuration_of.get(run): name for run, name in given.items()}
    # All cases share the runs of today's ECDSA, where each is paired with that.
    todays = {p.configuration for p in points if is_paired and schemes[p.scheme].is_today}
    own = {
        index: cases.get(each.configuration)
        for index, each in enumerate(points)
        if each.configuration is not None and each.configuration not in todays
    }
    for name in filter(None, dict.fromkeys(own.values())):
        _name_case(found, str(name), own, kinds)
    return found


def _conditions_names(sets: Sequence[Mapping[str, object]], has_traffic: bool) -> list[str]:
    """Without what all of them share, except for the traffic if no level names that."""
    keys = {key for own in sets for key in own}
    told = {key for key in keys if len({own.get(key) for own in sets}) > 1}
    told.update((_STATE, *naming.DENSITY_KEYS) if has_traffic else ())
    names = []
    for own in sets:
        shown = {key: value for key, value in own.items() if key in told}
        protocol = _PROTOCOLS.get(str(shown.pop("protocol", "")), "")
        names.append(", ".join(filter(None, [protocol, words.settings(shown)])))
    return words.numbered([name or ("as deployed" if sets[1:] else "") for name in names])


def _name_case(
    found: Points, name: str, cases: Mapping[int, Hashable], kinds: Sequence[str]
) -> None:
    """Give the name to what sets the case apart: one scheme, one set of conditions or one level.

    If it has several of its own, each begins with the name. If it has none, its points take it.
    """
    own = [index for index, case in cases.items() if case == name]
    others = cases.keys() - own
    exclusive = {}
    for kind in kinds:
        used = {getattr(found.points[index], kind) for index in own}
        if not any(getattr(found.points[index], kind) in used for index in others):
            exclusive[kind] = used
    if not exclusive:
        for index in own:
            found.points[index] = replace(found.points[index], name=name)
        return
    kind, used = min(exclusive.items(), key=lambda each: len(each[1]) > 1)
    for index in used:
        if kind == "conditions":
            found.conditions[index] = _joined(name, found.conditions[index], used)
        elif kind == "level":
            level = found.levels[index]
            renamed = _joined(name, level.name, used)
            found.levels[index] = replace(level, name=renamed, tick=renamed)
        else:
            scheme = found.schemes[index]
            renamed, old = _joined(name, scheme.name, used), scheme.name
            found.schemes[index] = replace(scheme, name=renamed, description=old, family=renamed)


def _joined(name: str, old: str, used: set[int]) -> str:
    return f"{name}: {old}" if len(used) > 1 else name
