from pqv2x.errors import InputError, RunError
from pqv2x.experiment.api import capacity, compare, design, migrate, run, simulate
from pqv2x.results.reading import load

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
