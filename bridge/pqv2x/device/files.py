"""Profiles as files: our TOML, and the output of liboqs' speed_sig and speed_kem."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pqv2x.crypto.catalogue import fold, named
from pqv2x.device.profile import BUILT_IN_FOLDER, FORMAT_VERSION, DeviceProfile, built_in_profile
from pqv2x.errors import InputError, unknown_choice
from pqv2x.toml_file import decode, parse, plain, read_bounded

# The format is that of tests/ds_benchmark.h, in liboqs 0.2 to 0.16.
_SPEED_OPERATIONS = ("keypair", "sign", "verify", "keygen", "encaps", "decaps")
_SPEED_TABLE = re.compile(r"(operation|sign|encaps)[^\S\n]*[|\t]\s*(iterations|\d)", re.IGNORECASE)
_SPEED_COLUMNS = ["operation", "iterations", "total time (s)", "time (us): mean", "pop. stdev"]
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_BUILD_DETAILS = re.compile(r"(Target platform|Compiler|OQS version):[ \t]*(.*\S)")
# Where liboqs' name for an algorithm is not ours, or would be taken for another of ours.
_LIBOQS_NAMES = (
    (r"^(Kyber\d+)$", r"\1-r3"),
    (r"^SLH_DSA_PURE", "SLH-DSA"),
    (r"Saber-KEM$", "Saber"),
    (r"^DILITHIUM_", "round 2 Dilithium"),
)


def built_in_profiles() -> list[str]:
    return sorted(path.stem for path in BUILT_IN_FOLDER.glob("*.toml"))


def load_profile(name_or_path: str | Path) -> DeviceProfile:
    """A built-in profile in any spelling, or else a file. InputError names what is wrong."""
    given = str(name_or_path)
    looks_like_path = isinstance(name_or_path, Path) or "/" in given or "." in given
    if not looks_like_path:
        for name in built_in_profiles():
            if fold(name) == fold(given):
                return built_in_profile(name)
    path = Path(given).expanduser()
    try:
        if path.is_file():
            return _read(path)
    except OSError as error:
        raise InputError(f"Cannot read the device profile {given}: {error.strerror}.") from error
    if looks_like_path:
        raise InputError(f"There is no device profile file at {given}.")
    raise unknown_choice("device profile", given, built_in_profiles())


def read_profile(text: str) -> DeviceProfile:
    """From its JSON or a built-in name. It opens no file, as the text may come from a peer."""
    if not text.lstrip().startswith("{"):
        if text not in built_in_profiles():
            raise unknown_choice("built-in device profile", text, built_in_profiles())
        return built_in_profile(text)
    try:
        return DeviceProfile.model_validate_json(text)
    except ValidationError as error:
        raise InputError(f"Device profile: {_first_problem(error)}") from None


def _read(path: Path) -> DeviceProfile:
    text = decode(read_bounded(path))
    try:
        fields = parse(text, str(path)).data
    except InputError:
        if not _SPEED_TABLE.search(text):
            raise
        fields = _from_speed_tables(plain(_TERMINAL_CODE.sub("", text)), path)
    try:
        return DeviceProfile.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"Device profile {path}: {_first_problem(error)}") from None


def _from_speed_tables(text: str, path: Path) -> dict[str, Any]:
    costs: dict[str, dict[str, dict[str, float]]] = {}
    unknown: dict[str, None] = {}
    for place, name, operation, figures in _speed_rows(text, path):
        ours = name
        for pattern, replacement in _LIBOQS_NAMES:
            ours = re.sub(pattern, replacement, ours)
        if not (algorithm := named(ours)):
            unknown[name] = None
        elif operation in costs.setdefault(algorithm.name, {}):
            raise InputError(f"{place}: {name} {operation} is timed a second time. Keep one.")
        else:
            costs[algorithm.name][operation] = figures
    if not costs:
        raise InputError(
            f"{path} times no single operation of an algorithm that `pqv2x algorithms` lists. Run "
            "speed_sig or speed_kem on one that it does, without --fullcycle."
        )
    caveats = ["These are wall-clock times, which other work on the device lengthens."]
    if unknown:
        caveats.append(f"Left out, as pqv2x does not have them: {', '.join(unknown)}.")
    details = (f"{key}: {value}." for key, value in dict(_BUILD_DETAILS.findall(text)).items())
    notes = {"source": " ".join(["liboqs' speed test.", *details]), "caveats": caveats}
    return {"format": FORMAT_VERSION, "name": path.stem, "costs": costs, **notes}


def _speed_rows(text: str, path: Path) -> Iterator[tuple[str, str, str, dict[str, float]]]:
    """Each timed operation: its place in the file, its algorithm, its name and its figures."""
    algorithm, columns = "", len(_SPEED_COLUMNS)
    for number, line in enumerate(text.splitlines(), 1):
        place = f"{path}, line {number}"
        cells = [cell.strip() for cell in re.split(r"[|\t]", line.lstrip().removeprefix("|"))]
        label, *figures = (cell.casefold() for cell in cells)
        if figures[:1] == ["iterations"]:
            if [label, *figures][: len(_SPEED_COLUMNS)] != _SPEED_COLUMNS:
                raise InputError(f"{place}: liboqs' columns are {' | '.join(_SPEED_COLUMNS)}.")
            algorithm, columns = "", len(cells) - cells.count("")
        elif label in _SPEED_OPERATIONS:
            if not algorithm:
                raise InputError(f"{place}: no row above this one names its algorithm.")
            try:
                mean_us, sd_us = map(float, cells[3:5] if len(cells) >= columns else ())
            except ValueError:
                raise InputError(
                    f"{place}: the row is cut short, or a time is no number."
                ) from None
            yield place, algorithm, label, {"mean_us": mean_us, "sd_us": sd_us}
        elif label and not any(figures) and (figures or named(label)):
            algorithm = cells[0]


def _first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if problem["type"] == "model_type":
        message = "Write a time with its unit, as in { mean_us = 120 }"
    place = ".".join(map(str, problem["loc"]))
    return f"{place}: {message}." if place else f"{message}."


def profile_text(profile: DeviceProfile) -> str:
    """The TOML that `load_profile` reads back as `profile`."""
    fields = profile.model_dump(exclude_defaults=True)
    costs = fields.pop("costs", {})
    caveats = fields.pop("caveats", ())
    lines = [f"{key} = {_toml(value)}" for key, value in fields.items()]
    if caveats:
        lines += ["caveats = [", *(f"    {_toml(caveat)}," for caveat in caveats), "]"]
    for algorithm, timings in costs.items():
        lines += ["", f"[costs.{_toml(algorithm)}]"]
        for operation, timing in timings.items():
            pairs = ", ".join(f"{key} = {_toml(value)}" for key, value in timing.items())
            lines.append(f"{operation} = {{ {pairs} }}")
    return "\n".join(lines) + "\n"


def _toml(value: object) -> str:
    """JSON's strings, numbers, truth values and arrays are TOML's too, but for a bare DEL."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
