"""What a result depends on besides its settings: files, code and libraries."""

import ast
import hashlib
import importlib.util
import inspect
import os
import platform
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module, metadata
from pathlib import Path
from typing import NamedTuple

from pqv2x.bundled import OMNETPP_PROJECT, SUMO_SCENARIOS
from pqv2x.crypto import versions as crypto_versions
from pqv2x.errors import InputError, unknown_choice
from pqv2x.plugins import file_module, installed_plugins, load_plugin, loaded_plugins
from pqv2x.results.files import sha256

_PACKAGE = Path(__file__).parents[1]
# Not hashed: these only choose runs or present results, or are build output.
_IRRELEVANT = {
    *(str(_PACKAGE / folder) for folder in ("cli", "report", "analysis", "papers", "_bundled")),
    *(str(_PACKAGE / "experiment" / name) for name in ("presets", "search", "compare", "design")),
    str(_PACKAGE / "experiment" / "migrate"),
    *(str(OMNETPP_PROJECT / folder) for folder in ("out", "simulations/results")),
}
_LIBRARIES = ("pqv2x", "eclipse-sumo", "numpy", "pyarrow")

_LocalModules = dict[str, tuple[Path, list[Path]]]
"""By top-level name: the folder that holds the module or package, and all of its source files."""
# What the plugins that were last loaded added to `sys.modules`, and to `sys.path`.
_local_modules: _LocalModules = {}
_import_folders: set[str] = set()


class InputFile(NamedTuple):
    path: Path
    sha256: str
    stamp: tuple[int, int]

    @classmethod
    def read(cls, path: Path) -> "InputFile":
        try:
            stamp = _stamp(path)
            return cls(path, sha256(path), stamp)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None

    def is_unchanged(self) -> bool:
        try:
            return _stamp(self.path) == self.stamp or sha256(self.path) == self.sha256
        except OSError:
            return False


class LoadedPlugins(NamedTuple):
    """The user's plugin files, and the files that they depend on."""

    files: tuple[InputFile, ...]
    modules: tuple[InputFile, ...] = ()
    """The local modules that they import: those that no installer put in place."""
    import_folders: tuple[Path, ...] = ()
    """Where those are found."""
    data: tuple[InputFile, ...] = ()
    """The files that plugins name with `reads`."""

    @property
    def all_files(self) -> tuple[InputFile, ...]:
        return self.files + self.modules + self.data

    def covers(self, module: str) -> bool:
        """Whether run ids cover the module's code, and workers will load it."""
        return (
            module.partition(".")[0] in tracked_packages()
            or module in {file_module(file.sha256) for file in self.files}
            or getattr(sys.modules.get(module), "__file__", None)
            in {str(file.path) for file in self.modules}
        )


def load_plugins(paths: Sequence[Path]) -> LoadedPlugins:
    """Run the plugin files, with the local modules that they import as those are on disk now."""
    for path in paths:
        if not os.path.isfile(path):  # noqa: PTH113 (never raises, whatever the name)
            raise unknown_choice("file", str(path), map(str, path.parent.glob("*.py")))
    files = tuple(InputFile.read(path.parent.resolve() / path.name) for path in paths)
    local = _run_afresh(files) if files else {}
    sources = sorted({path for _, paths in local.values() for path in paths})
    if sources:
        # They may be stale: imported by the user's script before an edit, or compiled within the
        # same second as one. Only now do we know which they are, so load once more.
        for source in sources:
            with suppress(OSError):
                Path(importlib.util.cache_from_source(str(source))).unlink()
        _run_afresh(files)
    folders = sorted({folder for folder, _ in local.values()})
    loaded = LoadedPlugins(files, tuple(map(InputFile.read, sources)), tuple(folders))
    data = {p for each in loaded_plugins() if loaded.covers(each.module) for p in each.data_files}
    return loaded._replace(data=tuple(map(InputFile.read, sorted(data))))


def _run_afresh(files: Sequence[InputFile]) -> _LocalModules:
    for name in [name for name in sys.modules if name.partition(".")[0] in _local_modules]:
        del sys.modules[name]
    sys.path[:] = [folder for folder in sys.path if folder not in _import_folders]
    known_modules, known_folders = set(sys.modules), set(sys.path)
    try:
        for file in files:
            load_plugin(file.path)
    finally:
        _import_folders.clear()
        _import_folders.update(set(sys.path) - known_folders)
        _local_modules.clear()
        _local_modules.update(_local_imports(files, set(sys.modules) - known_modules))
    return dict(_local_modules)


def _local_imports(files: Sequence[InputFile], loaded: Iterable[str]) -> _LocalModules:
    """`loaded` has what running the files imported. Their source shows what functions import."""
    found: _LocalModules = {}
    seen = {"__main__", *tracked_packages(), *sys.stdlib_module_names}
    waiting = [*loaded, *(name for file in files for name in _imported_names(file.path))]
    while waiting:
        if (name := waiting.pop().partition(".")[0]) in seen:
            continue
        seen.add(name)
        try:
            spec = importlib.util.find_spec(name)
        except ValueError:  # a module that was made in memory, as each plugin's own is
            continue
        places = (spec.submodule_search_locations or filter(None, [spec.origin])) if spec else ()
        for place in filter(_is_local, map(Path, places)):
            sources = [*place.rglob("*.py"), *place.rglob("*.so")] if place.is_dir() else [place]
            found[name] = place.parent, [*found.get(name, (place, []))[1], *sources]
            waiting += [name for source in sources for name in _imported_names(source)]
    return found


def _is_local(path: Path) -> bool:
    return path.exists() and not (
        {"site-packages", "dist-packages"}.intersection(path.parts)
        or path.is_relative_to(sysconfig.get_path("stdlib"))
        or any(path.parent.glob("*.dist-info"))  # as after `pip install --target`
    )


def _imported_names(source: Path) -> Iterator[str]:
    with suppress(SyntaxError, ValueError, OSError):  # importing it reports that
        for node in ast.walk(ast.parse(source.read_bytes())):
            match node:
                case ast.Import(names=aliases):
                    yield from (alias.name for alias in aliases)
                case ast.ImportFrom(module=str(name), level=0):
                    yield name
                case ast.Call(args=[ast.Constant(str(name)), *_]):
                    if ast.unparse(node.func).endswith(("import_module", "__import__")):
                        yield name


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
            is_compiled = {"so", "dylib"}.intersection(name.rpartition("/")[2].split(".")[1:])
            part = "data" if folder != _PACKAGE else "compiled" if is_compiled else "source"
            digests[part].update(f"{name}\0{sha256(path)}\0".encode())
    return found | {part: digest.hexdigest() for part, digest in digests.items()} | _plugins()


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
        hashes = " ".join(map(sha256, files or [inspect.getfile(module)]))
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
