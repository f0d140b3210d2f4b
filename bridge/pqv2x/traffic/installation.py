"""Where the pinned SUMO and the user's Veins are."""

import functools
import os
from importlib import metadata
from pathlib import Path

from pqv2x.errors import InputError

SUMO_VERSION = "1.22.0"  # the newest whose TraCI version Veins 5.3 accepts

_VEINS_VARIABLES = ("PQV2X_VEINS", "VEINS_ROOT")


@functools.cache
def sumo_home() -> Path:
    """The eclipse-sumo wheel's folder. PATH and SUMO_HOME play no part."""
    remedy = f"Run: pip install eclipse-sumo=={SUMO_VERSION}"
    try:
        wheel = metadata.distribution("eclipse-sumo")
    except metadata.PackageNotFoundError:
        raise InputError(f"SUMO's wheel is not installed. {remedy}") from None
    home = Path(str(wheel.locate_file("sumo")))
    if wheel.version != SUMO_VERSION:
        raise InputError(
            f"{home / 'bin' / 'sumo'} is SUMO {wheel.version}, and {SUMO_VERSION} is needed. "
            + remedy
        )
    return home


def sumo_binary(name: str = "sumo") -> Path:
    return sumo_home() / "bin" / name


def veins_root() -> Path | None:
    """The folder named by PQV2X_VEINS, or else by VEINS_ROOT, which opp_env sets."""
    for variable in _VEINS_VARIABLES:
        if folder := os.environ.get(variable):
            return Path(folder).expanduser().absolute()
    return None
