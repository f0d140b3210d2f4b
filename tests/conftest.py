import signal
from pathlib import Path

import pytest
from hypothesis import settings
from pqv2x.engines import embedded

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data and outside scenarios that may sit beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the reference data in ../shared")
    return folder


@pytest.fixture(autouse=True)
def engine_restored(monkeypatch):
    """`sweep_support.sabotage` replaces the engine, which must not outlast its test."""
    monkeypatch.setattr(embedded, "run", embedded.run)


# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
