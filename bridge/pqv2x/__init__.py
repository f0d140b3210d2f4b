"""What post-quantum cryptography costs on a vehicle network.

`run` performs an experiment, `compare` sets its schemes against today's, `capacity` searches one,
`design` finds the best design, `migrate` follows a fleet over the years, `simulate` steps one run,
and `load` reads tables. All are imported on first use, so that the command line starts quickly.
__init__.pyi has their types.
"""

from importlib import import_module
from typing import Any

from pqv2x.errors import InputError, RunError

__all__ = [
    "InputError",
    "RunError",
    "capacity",
    "compare",
    "design",
    "load",
    "migrate",
    "run",
    "simulate",
]

_HOMES = {
    "run": "pqv2x.experiment.api",
    "capacity": "pqv2x.experiment.api",
    "compare": "pqv2x.experiment.api",
    "design": "pqv2x.experiment.api",
    "migrate": "pqv2x.experiment.api",
    "simulate": "pqv2x.experiment.api",
    "load": "pqv2x.results.reading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pqv2x' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
