"""Our OMNeT++ model, compiled once for each version of it and each installation."""

import fcntl
import hashlib
import os
import shutil
from itertools import chain
from pathlib import Path

from pqv2x.bundled import OMNETPP_PROJECT
from pqv2x.engines.prefix import cache_folder
from pqv2x.engines.veins.configuration import VEINS, Stack
from pqv2x.engines.veins.installation import Installation
from pqv2x.errors import RunError
from pqv2x.processes import Child

_SOURCES = (
    "Makefile",
    "client/*/*",
    "src/*",
    "example/*",
    "inet/*",
    "simulations/*.ini",
    "simulations/*.xml",
)
_SHOWN_ERRORS = 5
_BUILT_VARIABLE = "PQV2X_BUILT_MODEL"  # the container image builds its copy ahead of time


def compiled_model(installation: Installation, stack: Stack = VEINS) -> Path:
    """A built copy of the project. Parallel runs wait for one build."""
    if built := os.environ.get(_BUILT_VARIABLE):
        return Path(built)
    files = sorted(filter(Path.is_file, chain.from_iterable(map(OMNETPP_PROJECT.glob, _SOURCES))))
    sources = {str(file.relative_to(OMNETPP_PROJECT)): file.read_bytes() for file in files}
    digest = hashlib.sha256(repr((installation, sources)).encode()).hexdigest()
    folder = cache_folder() / f"model-{stack.library}-{digest[:16]}"
    stamp = folder / "built"
    if stamp.exists():
        return folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not stamp.exists():
                _build(installation, stack, sources, folder)
                stamp.touch()
    except OSError as error:
        raise RunError(
            f"Cannot build the OMNeT++ model in {folder}: {error.strerror}. "
            "Set XDG_CACHE_HOME to a folder that you can write."
        ) from error
    return folder


def _build(
    installation: Installation, stack: Stack, sources: dict[str, bytes], folder: Path
) -> None:
    shutil.rmtree(folder / "out", ignore_errors=True)  # of a build that was interrupted
    for name, content in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    log = folder / "build.log"
    command = installation.command(
        folder, ["make", "MODE=release", stack.make_target], MAKEFLAGS=""
    )
    with Child.logging_to(log, command, grace_s=installation.grace_s) as make:
        if make.wait() == 0:
            return
    lines = log.read_text(errors="replace").splitlines()
    errors = [line for line in lines if "error" in line.lower()] or lines[-_SHOWN_ERRORS:]
    raise RunError(
        f"The OMNeT++ model did not compile: {' '.join(errors[:_SHOWN_ERRORS])} It needs the "
        "headers of libzmq and msgpack-cxx: on Debian, libzmq3-dev and libmsgpack-cxx-dev; with "
        f"opp_env, --add-extra-nix-packages zeromq,msgpack-cxx. The whole log is {log}."
    )
