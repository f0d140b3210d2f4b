import pytest
from pqv2x.capture.survey import survey


@pytest.fixture
def inspect(tmp_path):
    """What `pqv2x inspect --json` finds in a file of those bytes."""

    def inspect(data, *ca_paths):
        (tmp_path / "capture").write_bytes(data)
        found = survey(tmp_path / "capture", ca_paths)
        parts = (found["packets"], found["copies"], found["fragments"], *found["unread"].values())
        assert sum(parts) == found["frames"]
        return found

    return inspect
