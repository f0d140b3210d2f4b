"""Keeps Python's cycle collector from searching where it will find nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS_BETWEEN_SEARCHES = 100_000


@contextmanager
def uncollected_imports() -> Iterator[None]:
    """Modules live until the end, so searching them only slows a short run."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def seldom_collected() -> Iterator[None]:
    """Imports and runs make many objects and few cycles, so searches find little to free."""
    before = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_SEARCHES)
    try:
        yield
    finally:
        gc.set_threshold(*before)
