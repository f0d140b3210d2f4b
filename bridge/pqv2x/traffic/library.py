"""libsumo, loaded the quick way. This leans on the layout of the one version that is pinned."""

import functools
import importlib
import importlib.util
import os
import sys
from typing import Any

from pqv2x.traffic.installation import SUMO_VERSION


@functools.cache
def load() -> Any:
    """Its bindings, or None if the pinned version is not installed."""
    try:
        bindings = _bindings()
    except ImportError:
        return None
    return bindings if bindings.simulation.getVersion()[1] == f"SUMO {SUMO_VERSION}" else None


def bare_call(domain: str, name: str) -> Any:
    """A domain's function without its Python wrapper, which costs as much as a getter's work."""
    return getattr(load()._libsumo, f"{domain}_{name}")


def _bindings() -> Any:
    """The package around them would also import TraCI and sumolib, and set SUMO_HOME."""
    if "libsumo" in sys.modules or (package := importlib.util.find_spec("libsumo")) is None:
        return importlib.import_module("libsumo.libsumo")
    sys.modules["libsumo"] = importlib.util.module_from_spec(package)
    flags = sys.getdlopenflags()
    sys.setdlopenflags(os.RTLD_LAZY)  # it links dozens of libraries, and calls few of them
    try:
        return importlib.import_module("libsumo.libsumo")
    finally:
        sys.setdlopenflags(flags)
        del sys.modules["libsumo"]  # so that a later import of it runs the package's own code
