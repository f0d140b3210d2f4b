"""The manual's list of public names is true, and is enough to write every built-in scheme."""

import ast
import csv
import importlib
import re
from pathlib import Path

import pqv2x
import pytest

PACKAGE = Path(pqv2x.__file__).parent
NAMES = (Path(__file__).resolve().parents[2] / "docs/reference/public-names.csv").read_text("utf-8")
LISTED = {row["module"]: set(row["names"].split()) for row in csv.DictReader(NAMES.splitlines())}
SCHEMES = list((PACKAGE / "security/schemes").glob("[a-z]*"))


def as_one_file(path):
    """A scheme that is a package is joined, without its imports of its own modules."""
    if path.is_file():
        return path.read_text("utf-8")
    files = [*sorted(path.glob("[a-z]*.py")), path / "__init__.py"]
    own = rf"^from pqv2x\.security\.schemes\.{path.name}\.\w+ import (\([^)]*\)|.*)"
    return re.sub(own, "", "\n".join(map(as_one_file, files)), flags=re.MULTILINE)


def unlisted_imports(source):
    """Whatever it takes from pqv2x that the manual does not list."""
    for node in ast.walk(ast.parse(source)):
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            home = getattr(node, "module", None) or ""
            whole = f"{home}.{alias.name}".lstrip(".")
            is_ours = whole.startswith("pqv2x") or getattr(node, "level", 0)
            if is_ours and whole not in LISTED and alias.name not in LISTED.get(home, ()):
                yield whole


@pytest.mark.parametrize("name", LISTED)
def test_a_module_exports_exactly_what_the_manual_lists(name):
    module = importlib.import_module(name)
    assert all(hasattr(module, each) for each in LISTED[name])
    assert set(getattr(module, "__all__", LISTED[name])) == LISTED[name]


@pytest.mark.parametrize(
    "line",
    [
        "from pqv2x.security.schemes.signed import Ecdsa",
        "from pqv2x.security.tesla import KEY_FRAME",
        "from pqv2x.security import entity",
        "import pqv2x.security.encodings",
        "from . import signed",
    ],
)
def test_a_private_import_is_found(line):
    assert len(list(unlisted_imports(line))) == 1


@pytest.mark.parametrize("encoding", ["compact", "etsi"])
@pytest.mark.parametrize("path", sorted(SCHEMES), ids=lambda path: path.stem)
def test_a_built_in_schemes_source_gives_its_results_as_a_plugin(run, plugin, path, encoding):
    source = as_one_file(path)
    assert list(unlisted_imports(source)) == []
    ours = re.findall(r'^    name = "(.+)"$', source, re.MULTILINE)
    copy = plugin(re.sub(r'^    name = "', '    name = "my-', source, flags=re.MULTILINE))
    names = [*ours, *(f"my-{name}" for name in ours)]
    settings = {"security.scheme": names, "security.encoding": encoding, "duration": 1.5}
    settings["security.signature"] = "Falcon-padded-512"
    runs = run(copy, settings, jobs=1)["runs"].set_index("security.scheme").loc[names]
    results = runs[["message_bytes", "verified_pdr", "confirmed_pdr", "latency"]].to_numpy()
    assert results[: len(ours)].tolist() == results[len(ours) :].tolist()
    assert (runs["verified_pdr"] + runs["confirmed_pdr"]).min() > 0.5


@pytest.mark.parametrize(
    "path", [PACKAGE / "security/threshold.py", *sorted(PACKAGE.parents[1].glob("examples/*.py"))]
)
def test_the_policy_and_the_examples_import_only_listed_names(path):
    assert set(unlisted_imports(path.read_text("utf-8"))) <= {"pqv2x"}
