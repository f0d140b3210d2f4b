import textwrap

import pqv2x
import pytest

# Every vehicle hears every other, and only the second second counts.
SMALL = {
    "seed": 1,
    "duration": 2.25,
    "verdict.warmup": 1,
    "traffic.vehicles": 4,
    "traffic.length": 200,
    "security.backend": "modelled",
}


@pytest.fixture
def run(tmp_path):
    def run(plugin, settings, report=False, **options):
        out = tmp_path / "results"
        options |= {"plugins": [plugin] if plugin else [], "report": report, "progress": False}
        return pqv2x.load(pqv2x.run("free-space", SMALL | settings, out=out, **options))

    return run


@pytest.fixture
def plugin(tmp_path):
    def write(source):
        path = tmp_path / "mine.py"
        path.write_text(textwrap.dedent(source))
        return path

    return write
