"""What a result depends on besides its settings: files, code and libraries."""

import hashlib
import inspect
import os
import platform
from collections.abc import Iterator
from functools import cache
from importlib import import_module, metadata
from pathlib import Path
from typing import NamedTuple

from pqv2x.bundled import OMNETPP_PROJECT, SUMO_SCENARIOS
from pqv2x.crypto import versions as crypto_versions
from pqv2x.errors import InputError
from pqv2x.plugins import installed_plugins

_PACKAGE = Path(__file__).parents[1]
# Not hashed: these only choose runs or present results, or are build output.
_IRRELEVANT = {
    *(str(_PACKAGE / folder) for folder in ("cli", "report", "_bundled")),
    *(str(_PACKAGE / "experiment" / folder) for folder in ("presets", "search")),
    *(str(OMNETPP_PROJECT / folder) for folder in ("out", "simulations/results")),
}
_LIBRARIES = ("pqv2x", "eclipse-sumo", "numpy", "pyarrow")


class InputFile(NamedTuple):
    path: Path
    sha256: str
    stamp: tuple[int, int]

    @classmethod
    def read(cls, path: Path) -> "InputFile":
        try:
            stamp = _stamp(path)
            return cls(path, _file_hash(path), stamp)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None

    def is_unchanged(self) -> bool:
        try:
            return _stamp(self.path) == self.stamp or _file_hash(self.path) == self.sha256
        except OSError:
            return False


@cache
def versions() -> dict[str, str]:
    """Everything installed that can change a result. `source` is the same in every install."""
    found = {name: metadata.version(name) for name in _LIBRARIES} | crypto_versions()
    found["python"] = platform.python_version()
    digests = {part: hashlib.sha256() for part in ("source", "data", "compiled")}
    # A wheel has only part of the last two, so they are hashed apart from the source.
    for folder in (_PACKAGE, OMNETPP_PROJECT, SUMO_SCENARIOS):
        for path in _files(folder):
            name = path.removeprefix(f"{folder}/")
            part = _part(name) if folder == _PACKAGE else "data"
            digests[part].update(f"{name}\0{_file_hash(path)}\0".encode())
    return found | {part: digest.hexdigest() for part, digest in digests.items()} | _plugins()


def _part(name: str) -> str:
    suffixes = name.rpartition("/")[2].split(".")[1:]
    return "compiled" if {"so", "dylib"}.intersection(suffixes) else "source"


@cache
def tracked_packages() -> frozenset[str]:
    """The top-level modules whose code `versions` covers: ours, and installed plugins."""
    return frozenset({"pqv2x", *(entry.module.partition(".")[0] for entry in installed_plugins())})


def _plugins() -> dict[str, str]:
    """Installed plugins count by their code, as an editable install keeps its version."""
    found = {}
    for name in sorted(tracked_packages() - {"pqv2x"}):
        module = import_module(name)
        folders = map(Path, getattr(module, "__path__", ()))
        files = [path for folder in folders for path in _files(folder)]
        hashes = " ".join(map(_file_hash, files or [inspect.getfile(module)]))
        found[f"plugin {name}"] = hashlib.sha256(hashes.encode()).hexdigest()
    return found


def _files(folder: Path) -> Iterator[str]:
    """Paths as strings: making hundreds of Path objects takes longer than hashing the files."""
    for parent, folders, names in os.walk(folder, followlinks=True):
        kept = (name for name in folders if f"{parent}/{name}" not in _IRRELEVANT)
        folders[:] = sorted(name for name in kept if name != "__pycache__")
        yield from (f"{parent}/{name}" for name in sorted(names) if not name.startswith("."))


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_ctime_ns


def _file_hash(path: Path | str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
