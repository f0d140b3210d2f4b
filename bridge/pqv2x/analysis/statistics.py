"""Means and 95% intervals. Messages in one run share traffic and a channel, so they are not
independent. Seeds are, so each seed gives one value and every interval is over those."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from pqv2x.analysis.measures import Measure

Floats = NDArray[np.float64]

_ALIKE_WITHIN = 0.03


def half_width(sd: ArrayLike, seeds: ArrayLike) -> Floats:
    """Half of Student's 95% interval of a mean; NaN for a single seed."""
    count = np.asarray(seeds, dtype=float)
    count = np.where(count > 1, count, np.nan)
    return np.asarray(stdtrit(count - 1, 0.975) * np.asarray(sd, dtype=float) / np.sqrt(count))


def over_seeds(
    per_seed: pd.DataFrame, measures: Sequence[Measure], by: Sequence[str] = ("configuration",)
) -> pd.DataFrame:
    """A row for each group and measure. A seed without a value does not count."""
    groups = per_seed.groupby(list(by), sort=True)
    parts = []
    for measure in measures:
        values = groups[measure.column]
        part = values.agg(seeds="count", mean="mean", median="median", sd="std")
        margin = half_width(part["sd"], part["seeds"])
        part["low"] = (part["mean"] - margin).clip(lower=measure.unit.least)
        part["high"] = (part["mean"] + margin).clip(upper=measure.unit.most)
        part.insert(0, "measure", measure.column)
        part.insert(1, "unit", measure.unit.stored)
        parts.append(part.reset_index())
    return pd.concat(parts, ignore_index=True).sort_values(list(by), kind="stable")


def are_alike(rows: pd.DataFrame, by: list[str]) -> bool:
    """Whether, in each group of rows of `over_seeds`, means are close and intervals overlap."""
    ends = rows.assign(low=rows["low"].fillna(rows["mean"]), high=rows["high"].fillna(rows["mean"]))
    groups = ends.groupby(by)
    least, most = groups["mean"].min(), groups["mean"].max()
    apart = most - least > _ALIKE_WITHIN * most.abs()
    apart |= groups["low"].max() > groups["high"].min()
    partly_blank = groups["mean"].count().between(1, groups.size() - 1)
    return not (apart | partly_blank).any()


@dataclass
class Spread:
    """One quantity's values in several runs, added in batches and not kept.

    The median and standard deviation are of the values themselves. The mean and its interval
    are of the seeds' means.
    """

    _batches: list[tuple[int, float, float]] = field(default_factory=list)  # seed, count, mean
    _squares: float = 0
    _histogram: Counter[float] = field(default_factory=Counter)

    def add(self, seed: int, values: NDArray[Any], weights: NDArray[Any] | None = None) -> None:
        if weights is None:
            weights = np.ones(len(values))
        mean = float(np.average(values, weights=weights))
        self._batches.append((seed, float(weights.sum()), mean))
        self._squares += float((weights * (values - mean) ** 2).sum())
        levels, level_of = np.unique(_coarsened(values), return_inverse=True)
        counts = np.bincount(level_of, weights)
        self._histogram.update(dict(zip(levels.tolist(), counts.tolist(), strict=True)))

    def describe(self) -> dict[str, float]:
        seed, counts, means = np.array(self._batches).T
        seed_of = np.unique(seed, return_inverse=True)[1]
        seed_means = np.bincount(seed_of, counts * means) / np.bincount(seed_of, counts)
        seeds, total, mean = len(seed_means), counts.sum(), float(seed_means.mean())
        between = (counts * (means - np.average(means, weights=counts)) ** 2).sum()
        margin = float(half_width(seed_means.std(ddof=1), seeds)) if seeds > 1 else math.nan
        return {
            "seeds": seeds,
            "samples": int(total),
            "mean": mean,
            "median": self._median(total),
            "sd": math.sqrt((self._squares + between) / (total - 1)) if total > 1 else math.nan,
            "low": float(np.maximum(mean - margin, 0)),
            "high": mean + margin,
        }

    def _median(self, total: float) -> float:
        levels = np.array(sorted(self._histogram))
        below = np.cumsum([self._histogram[level] for level in levels.tolist()])
        middle = np.searchsorted(below, [(total + 1) // 2, total // 2 + 1])
        return float(levels[middle].mean())


def _coarsened(values: NDArray[Any]) -> NDArray[Any]:
    """Sizes as they are; times to 10 significant bits, which is within 0.1%."""
    if np.issubdtype(values.dtype, np.integer):
        return values
    fraction, exponent = np.frexp(values)
    return np.asarray(np.ldexp(np.round(fraction * 1024) / 1024, exponent))
