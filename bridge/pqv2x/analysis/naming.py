"""What tells configurations apart, whichever settings were swept: an id, and a short name.

A configuration is a `scheme` (its `security` settings) under `conditions` (the rest) at a
`density`. A `situation` is the conditions without the device. An id is a hash of the settings. A
name is made last, from just those settings, its `parts`, that tell it from the others.
"""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

import pandas as pd

from pqv2x.results.record import dotted
from pqv2x.settings import RunSettings

DENSITY_KEYS = ("traffic.vehicles", "traffic.scale", "traffic.begin")
"""A capacity over one of these is given in vehicles."""
MODELLED_MARK = "†"

Parts = Mapping[str, str]

_DEFAULTS = dotted(RunSettings())
_SECTIONS = {key.split(".")[0] for key in _DEFAULTS} | {"plugin"}
# A density sweep may shorten its dense runs, and the attacker stands where the traffic is.
_MAY_FOLLOW_DENSITY = ["traffic.begin", "duration", "verdict.warmup", "attack.x", "attack.y"]
_STATE = "traffic.state"  # only a name for a density
# Only `etsi` and `wave` fill these in, and they change no result but the coordinates on air.
_FOLLOW_THE_ENCODING = ("traffic.projection", "traffic.offset_x", "traffic.offset_y")
# Each of these is empty under some encodings.
_SIZES = (
    *("protocol.payload", "protocol.pad_payload", "radio.header_bytes"),
    *("protocol.denm_payload", "protocol.pad_denm_payload", "radio.alert_header_bytes"),
    *("protocol.path_history", "protocol.optional_fields"),
)
# Other settings' defaults follow from these, so these explain a difference best.
_NAMED_FIRST = ["protocol.name", "radio.preset", "protocol.reply", "traffic.vehicles"]
_OF_SCHEME = ("security.", "fleet.")
_EMPTY: Any = None  # in place of NaN, which equals nothing
_ALGORITHMS = ("algorithm", "ca_algorithm", "kem")
_WORDS = {"scenario": "{}", "device.profile": "{}", "attack.kind": "{} attack"}


def setting_keys(runs: pd.DataFrame) -> list[str]:
    return [key for key in runs.columns if key.split(".")[0] in _SECTIONS and key != "seed"]


def security_keys(configurations: pd.DataFrame) -> list[str]:
    """The section `security`, and the settings of the schemes, policies and algorithms in use."""
    names = configurations[["security.scheme", "security.policy", "algorithm"]].stack().dropna()
    own = tuple(f"plugin.{name}." for name in set(names))
    return [key for key in setting_keys(configurations) if key.startswith((*_OF_SCHEME, *own))]


def group_numbers(frame: pd.DataFrame, keys: Iterable[str]) -> "pd.Series[int]":
    """The same number for rows that agree in `keys`, counted in order of appearance."""
    rows = frame[list(keys)].to_numpy(object, na_value=_EMPTY)
    return pd.Series(pd.factorize(pd.Series(map(tuple, rows)))[0], frame.index)


def varying(frame: pd.DataFrame, keys: Iterable[str]) -> list[str]:
    return [key for key in keys if frame[key].nunique(dropna=False) > 1]


def setting_text(value: object) -> str:
    if value is None or value != value:
        return "unset"
    if isinstance(value, float):
        return f"{value:.12g}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def stable_id(settings: Mapping[str, object]) -> str:
    canonical = sorted((key, setting_text(value)) for key, value in settings.items())
    # The letter keeps a spreadsheet from reading it as a number.
    return "i" + hashlib.sha256(ascii(canonical).encode()).hexdigest()[:15]


def filled(frame: pd.DataFrame) -> "pd.Series":
    """Each row as a dict of the cells that are not empty."""
    rows = (zip(frame, row, strict=True) for row in frame.to_numpy(object, na_value=_EMPTY))
    return pd.Series([{k: v for k, v in row if v is not _EMPTY} for row in rows], frame.index)


def with_identity(configurations: pd.DataFrame, along: list[str] | None = None) -> pd.DataFrame:
    """Add the id and name of the scheme, conditions and situation, and `changes_with_density`.

    They leave out the keys `along`: by default, density and whatever only follows it.
    """
    # Engines are named whenever a study mixes them, or their difference would pass for another.
    mixed = configurations["engine"].nunique() > 1
    protocols = configurations.groupby("protocol_family")
    return pd.concat(_identify(rows, mixed, along) for _, rows in protocols).sort_index()


def _identify(rows: pd.DataFrame, name_engines: bool, along: list[str] | None) -> pd.DataFrame:
    given, (rows, own_rsus) = rows, split_rsus(rows)
    keys, security = setting_keys(rows), security_keys(rows)
    along = _along_density(rows, keys) if along is None else along
    unnamed = {*security, *along}
    if varying(rows, ["security.encoding"]):
        unnamed.update(_FOLLOW_THE_ENCODING, (key for key in _SIZES if rows[key].nunique() < 2))
    rest = [key for key in dict.fromkeys([*_NAMED_FIRST, *keys]) if key not in unnamed]
    share = rows["security.pqc_share"].astype(float)
    scheme = {
        **{key: rows[key] for key in ("security.scheme", "algorithm", "ca_algorithm")},
        "kem": rows["security.kem"].where(rows["protocol_family"] == "key-exchange"),
        "modelled": rows["modelled"].map({True: "true"}),
        "security.pqc_share": share.map(setting_text).where(share < 1),
        "fleet": filled(rows.filter(regex=r"^fleet\.")).map(_mix),
        "rsus": own_rsus.filter(like=".x")
        .count(axis="columns")
        .map(lambda n: str(n) if n else None),
    }
    conditions = {
        **{key: file_names(rows[key]) for key in ("scenario", "device.profile")},
        "attack.kind": rows["attack.kind"].where(rows["attack.kind"] != "none"),
        "engine": rows["engine"] if name_engines else None,
    }
    kinds: dict[str, tuple[dict[str, Any], list[str], Callable[[Parts], str]]] = {
        "scheme": (scheme, [*security, *own_rsus], scheme_name),
        "conditions": (conditions, rest, conditions_name),
        "situation": (
            conditions | {"device.profile": None},
            [key for key in rest if key != "device.profile"],
            conditions_name,
        ),
    }
    added: dict[str, pd.Series] = {}
    for kind, (always, own_keys, name) in kinds.items():
        cells = rows.assign(**own_rsus) if kind == "scheme" else rows
        parts = _parts(cells, pd.DataFrame(always), own_keys)
        ids = filled(cells[own_keys]).map(stable_id)
        added |= {f"{kind}_id": ids, f"{kind}_parts": parts, kind: parts.map(name)}
    followers: dict[int, list[str]] = {}
    for _, series in rows.groupby([added["scheme_id"], added["conditions_id"]]):
        own_density = varying(series, DENSITY_KEYS)[:1]
        moving = [key for key in varying(series, along) if key not in (*own_density, _STATE)]
        followers |= dict.fromkeys(series.index, moving)
    return given.assign(**added, changes_with_density=pd.Series(followers))


def split_rsus(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The configurations with their baseline's RSUs, and the RSUs that a scheme has instead.

    If the baseline ran with one layout of RSUs, or none, another layout is a part of the scheme
    that has it. As a condition it would part that scheme from its baseline.
    """
    keys = setting_keys(rows)
    rsu_keys = varying(rows, [key for key in keys if key.startswith("rsu.")])
    shared, own = rows.copy(), pd.DataFrame(index=rows.index, columns=rsu_keys, dtype=float)
    if not rsu_keys:
        return rows, own
    apart = {*security_keys(rows), *rsu_keys, *DENSITY_KEYS, *_MAY_FOLLOW_DENSITY, _STATE}
    layouts = group_numbers(rows, rsu_keys)
    for _, alike in rows.groupby(group_numbers(rows, [key for key in keys if key not in apart])):
        schemes = alike["security.scheme"]
        baselines = alike.index[
            schemes == ("ecdsa" if "ecdsa" in set(schemes) else schemes.iloc[0])
        ]
        if layouts[baselines].nunique() == 1:
            differs = layouts[alike.index] != layouts[baselines[0]]
            moved = alike.index[differs & alike[rsu_keys].notna().any(axis="columns")]
            own.loc[moved] = rows.loc[moved, rsu_keys].astype(float)
            for key in rsu_keys:
                shared.loc[moved, key] = rows.loc[baselines[0], key]
    return shared, own


def _mix(fleet: Mapping[str, Any]) -> str | None:
    """Its classes, where the first scheme, its share and its device would not describe them."""
    prefixes = [key.removesuffix("scheme") for key in fleet if key.endswith(".scheme")]
    on_several = len({fleet[f"{prefix}device"] for prefix in prefixes}) > 1
    if not on_several and sum(not fleet[f"{prefix}legacy"] for prefix in prefixes) < 2:
        return None
    return " + ".join(
        f"{100 * fleet[f'{prefix}share']:.10g}% {fleet[f'{prefix}scheme']}"
        + (f" on {PurePath(fleet[f'{prefix}device']).name}" if on_several else "")
        for prefix in prefixes
    )


def _along_density(rows: pd.DataFrame, keys: Sequence[str]) -> list[str]:
    """The keys that may differ within a series: density, and whatever only follows it."""
    if rows["protocol_family"].iloc[0] != "awareness":
        return []
    along = list(dict.fromkeys([*DENSITY_KEYS, *_MAY_FOLLOW_DENSITY, _STATE]))
    # A user's own scenario has no vehicle count. Unless it is scaled, its hour sets its density.
    scaled, level = varying(rows, ["traffic.scale"]), rows["traffic.vehicles"]
    if not (scaled and level.nunique() > 1):
        level = rows["traffic.scale"] if scaled else level.fillna(rows["traffic.begin"])
    points = rows[[key for key in keys if key not in along]].assign(level=level)
    at_point = rows.groupby(group_numbers(points, points.columns))
    return [key for key in along if key == _STATE or at_point[key].nunique(dropna=False).max() == 1]


def _parts(rows: pd.DataFrame, parts: pd.DataFrame, keys: Sequence[str]) -> "pd.Series":
    """Add to each row's `parts` those `keys` in which it differs from rows with the same parts."""
    for key in varying(rows, [key for key in keys if key not in parts]):
        values = rows[key].map(setting_text)
        needed = values.groupby(group_numbers(parts, parts.columns)).transform("nunique") > 1
        if _DEFAULTS.get(key) is not None:  # so it is empty only where it did nothing
            needed &= rows[key].notna()
        parts[key] = values.where(needed)
    return filled(parts)


def without(parts: Parts, *keys: str) -> Parts:
    return {key: value for key, value in parts.items() if key not in keys}


def respelt(parts: Parts, spell: Callable[[str], str]) -> Parts:
    """A scheme's parts with other names for its algorithms. `raw` adds nothing to an algorithm."""
    parts = {key: spell(value) if key in _ALGORITHMS else value for key, value in parts.items()}
    return parts | {"security.scheme": ""} if parts["security.scheme"] == "raw" else parts


def family(algorithm: str) -> str:
    """An algorithm without its parameter set, such as `ML-DSA` for `ML-DSA-44`."""
    return re.sub(r"^(ML-KEM|ML-DSA|Falcon|ECDSA|ECDH)-P?\d+", r"\1", algorithm)


def scheme_name(parts: Parts) -> str:
    rest = dict(parts)
    scheme = rest.pop("security.scheme")
    # The word "none" would garble a sentence.
    name = f"{'unsigned' if scheme == 'none' else scheme} {rest.pop('algorithm', '')}".strip()
    if authority := rest.pop("ca_algorithm", ""):
        name += f" with a {authority} CA"
    if kem := rest.pop("kem", ""):
        name = kem if scheme == "none" else f"{kem} + {name}"
    if rest.pop("modelled", ""):
        name += MODELLED_MARK
    if count := rest.pop("rsus", ""):
        name += f" with {count} RSU{'' if count == '1' else 's'}"
    share = rest.pop("security.pqc_share", "")
    if mix := rest.pop("fleet", ""):
        name += f" in a fleet of {mix}"
    elif share:
        name += f" at {100 * float(share):.10g}% share"
    return ", ".join([name, *(f"{key}={value}" for key, value in rest.items())])


def conditions_name(parts: Parts) -> str:
    return ", ".join(_WORDS.get(key, "{1}={0}").format(value, key) for key, value in parts.items())


def file_names(paths: "pd.Series[str]") -> "pd.Series[str]":
    short = paths.map(lambda path: PurePath(path).name)
    return short if short.nunique() == paths.nunique() else paths


def listed(names: Iterable[str], limit: int = 6) -> str:
    """Such as `a, b and 3 others`, with each name once."""
    names = list(dict.fromkeys(names))
    if len(names) > limit:
        names = [*names[: limit - 1], f"{len(names) - limit + 1} others"]
    if len(names) < 2:
        return "".join(names)
    separator = "; " if any("," in name for name in names) else ", "
    return f"{separator.join(names[:-1])} and {names[-1]}"
