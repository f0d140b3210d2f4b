"""What each scheme costs against today's, at one place where as many as possible ran."""

import math
from collections.abc import Iterator
from typing import Any

import msgspec

from pqv2x.analysis import measures as m
from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.points import Point, Points
from pqv2x.analysis.study import Study
from pqv2x.analysis.timeline import Migration

CRYPTO_TIME = m.Measure("latency_crypto", "Cryptography", m.MILLISECONDS)
DOWNLOAD = m.Measure("download_bytes_a_week", "Certificates a week", m.Unit("B", "kB", 1e-3))
"""In a migration it stands in place of the message rate."""
_OF_EXCHANGES = (m.MESSAGE_BYTES, m.AIRTIME, CRYPTO_TIME)
_MEASURES = {
    "awareness": (m.MESSAGE_BYTES, m.CBR, m.PROCESSOR_LOAD, m.MESSAGE_RATE),
    "alert": _OF_EXCHANGES,
    "key-exchange": _OF_EXCHANGES,
}


class Cost(msgspec.Struct, frozen=True):
    protocol: str
    point: Point
    is_elsewhere: bool
    """It did not run at the others' level. Only its size is given, from the nearest one."""
    values: dict[str, float]
    times_today: dict[str, float]
    """Each value over that of today's scheme. Empty for that one, and if it did not run there."""


def costs(study: Study, found: Points, migration: Migration | None) -> Iterator[Cost]:
    """Today's first."""
    if study.runs.empty:
        return
    wanted = dict.fromkeys(each.column for own in _MEASURES.values() for each in own)
    columns = ["protocol_family", "attack.kind", "density", *wanted]
    rows: dict[Any, Any] = study.means[columns].to_dict("index")
    ran = [each for each in found.points if each.configuration is not None]

    def merit(place: list[Point]) -> tuple[float, ...]:
        row, level = rows[place[0].configuration], found.levels[place[0].level]
        has_today = any(found.schemes[each.scheme].is_today for each in place)
        return row["attack.kind"] == "none", has_today, len(place), level.value, row["density"]

    for own in grouped(ran, lambda each: rows[each.configuration]["protocol_family"]):
        protocol = rows[own[0].configuration]["protocol_family"]
        chosen = max(grouped(own, lambda each: (each.conditions, each.level)), key=merit)[0]
        value = found.levels[chosen.level].value
        alike = (each for each in own if each.conditions == chosen.conditions)
        nearest = [
            min(line, key=lambda each: abs(found.levels[each.level].value - value))
            for line in grouped(alike, lambda each: each.scheme)
        ]
        nearest.sort(key=lambda each: (not found.schemes[each.scheme].is_today, each.scheme))
        todays: dict[str, float] = {}
        for point in nearest:
            is_elsewhere = point.level != chosen.level
            shown = (m.MESSAGE_BYTES,) if is_elsewhere else _MEASURES[protocol]
            values = {each.column: rows[point.configuration][each.column] for each in shown}
            if migration:
                values.pop(m.MESSAGE_RATE.column, None)
                values[DOWNLOAD.column] = _download_bytes(migration, found, point)
            ratios = {c: values[c] / todays[c] for c in values if todays.get(c, 0) > 0}
            yield Cost(protocol, point, is_elsewhere, values, ratios)
            if found.schemes[point.scheme].is_today:
                todays = values


def _download_bytes(migration: Migration, found: Points, point: Point) -> float:
    """A new car's in a week of that year. NaN if its scheme has several budgets that differ."""
    record, scheme = migration.record, "ecdsa"
    if not found.schemes[point.scheme].is_today:
        own = grouped(record.timelines, lambda each: each.strategy.name)[point.scheme][0]
        scheme = own.years[int(found.levels[point.level].value) - record.first_year].scheme
    in_use = (each.today for each in record.budgets if each.is_in_strategy)
    sizes = {each.download_bytes_a_week for each in in_use if each.scheme == scheme}
    return sizes.pop() if len(sizes) == 1 else math.nan
