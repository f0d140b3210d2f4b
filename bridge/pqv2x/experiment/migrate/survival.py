"""How long cars last, and so what share of the fleet was sold in the last years.

Sales are steady. The share that is at most t years old is then the area under the survival curve
up to t, over the whole area, which is the mean life.
"""

import math
import os
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import gammainc

from pqv2x.analysis.migration import Lifetimes
from pqv2x.errors import InputError
from pqv2x.experiment import schema
from pqv2x.experiment.sources import not_found
from pqv2x.settings.error_curve import number, table_points
from pqv2x.toml_file import decode, plain, read_bounded

MAX_AGE_YEARS = 100
_SHAPE = 3  # of the Weibull curve. It is our assumption: the sources give only means and medians
_MEAN_OVER_SCALE = math.gamma(1 + 1 / _SHAPE)
_MEAN_OVER_MEDIAN = _MEAN_OVER_SCALE / math.log(2) ** (1 / _SHAPE)
_MEAN_LIVES_YEARS = {
    # Held et al. 2021, "Lifespans of passenger cars in Europe": western, and eastern.
    "europe": 18.1,
    "eastern-europe": 28.4,
    # Greene and Leard 2024, "Trends in scrappage and survival of U.S. light-duty vehicles", give
    # medians of 17 years for cars, 20 for SUVs and vans, and 25 for pickups.
    "us": 20 * _MEAN_OVER_MEDIAN,
}
_MOST_LEFT = 0.05  # at the end of a user's curve


class Survival(NamedTuple):
    lifetimes: Lifetimes
    sold_within: Callable[[float], float]
    """The share of the fleet that is at most this many years old."""
    file: Path | None = None


def survival(given: str) -> Survival:
    """From a region's name, a mean life in years, or a table of age and the share that survives."""
    for name, mean_years in _MEAN_LIVES_YEARS.items():
        if schema.fold(name) == schema.fold(given):
            return _weibull(name, mean_years)
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (an unknown ~user stays as it is)
    if os.path.isfile(path):  # noqa: PTH113 (never raises, whatever the name)
        return _tabled(path.absolute())
    try:
        mean_years = float(plain(given).replace(",", "."))
    except ValueError:
        kind = "a mean life in years, nor a region"
        raise not_found("survival curve", given, (".csv",), kind, _MEAN_LIVES_YEARS) from None
    if not 1 <= mean_years <= MAX_AGE_YEARS:
        raise InputError(f"A car's mean life must be 1 to {MAX_AGE_YEARS} years, not {given}.")
    return _weibull("", mean_years)


def _weibull(name: str, mean_years: float) -> Survival:
    scale_years = mean_years / _MEAN_OVER_SCALE
    return Survival(
        Lifetimes(name, mean_years, _SHAPE),
        lambda years: float(gammainc(1 / _SHAPE, (years / scale_years) ** _SHAPE)),
    )


def _tabled(path: Path) -> Survival:
    ages, shares = np.array(_points(path)).T

    def area(years: float) -> float:
        edges = np.append(ages[ages < years], min(years, ages[-1]))
        heights = np.interp(edges, ages, shares)
        return float(np.diff(edges) @ (heights[:-1] + heights[1:]) / 2)

    mean_years = area(MAX_AGE_YEARS)
    return Survival(Lifetimes(path.name, mean_years), lambda years: area(years) / mean_years, path)


def _points(path: Path) -> list[tuple[float, float]]:
    points = []
    for row in table_points(plain(decode(read_bounded(path)))):
        try:
            age, share = map(number, row.split(":"))
        except (ValueError, ArithmeticError):
            raise InputError(
                f"{path}: the row {row.replace(':', ', ')[:60]!r} is not an age in years and the "
                "share of cars that reach it, as in 10, 0.85."
            ) from None
        points.append((age, share))
    if len(points) < 2:
        raise InputError(f"{path} needs two rows or more, each an age and the share that reach it.")
    if points[0][1] > 1:  # percentages without their sign
        points = [(age, share / 100) for age, share in points]
    if points[0][0] != 0:
        points.insert(0, (0, 1))
    in_order = all(b[0] > a[0] and a[1] >= b[1] >= 0 for a, b in pairwise(points))
    if not (in_order and points[0][1] == 1 and points[-1][0] <= MAX_AGE_YEARS):
        raise InputError(
            f"{path}: ages must rise from 0 to at most {MAX_AGE_YEARS}, and the share that "
            "survives must fall from 1, or from 100%."
        )
    if (left := points[-1][1]) > _MOST_LEFT:
        raise InputError(
            f"{path} ends with {left:.0%} of cars still on the road, so their mean life is "
            f"unknown. Add ages until at most {_MOST_LEFT:.0%} are left."
        )
    return points
