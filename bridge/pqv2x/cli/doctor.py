"""`pqv2x doctor`"""

import os
from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal, NamedTuple

from typer import Exit, Option

from pqv2x.errors import InputError, RunError

_TIMEOUT_S = 5


class _Check(NamedTuple):
    name: str
    describe: Callable[[], str]
    """Says what was found. Raises InputError or RunError, with the remedy, if nothing was."""
    only_for: str = ""


def command(
    service: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Check only that a `pqv2x serve` answers here."),
    ] = None,
) -> None:
    """Say which simulators and libraries were found, and what to do about the rest."""
    checks = [
        _Check("SUMO", _sumo),
        _Check("liboqs", _liboqs),
        _Check("OMNeT++", partial(_simulator, "omnetpp"), only_for="--engine veins"),
        _Check("Veins", partial(_simulator, "veins"), only_for="--engine veins"),
        _Check("INET", partial(_simulator, "inet"), only_for="--engine inet"),
        _Check("Docker", _docker, only_for="containers"),
        _Check("Image", _image, only_for="--engine veins without OMNeT++"),
    ]
    if service is not None:
        checks = [_Check("Service", lambda: _service(service))]
    broken = False
    for check in checks:
        try:
            print(f"{check.name:<8} found    {check.describe()}")
        except (InputError, RunError) as problem:
            need = f" (Needed only for {check.only_for}.)" if check.only_for else ""
            print(f"{check.name:<8} missing  {problem}{need}")
            broken |= not check.only_for
    if broken:
        raise Exit(1)


def _sumo() -> str:
    import subprocess

    from pqv2x.traffic import SUMO_VERSION, sumo_binary

    binary = sumo_binary()
    try:
        subprocess.run([binary, "--version"], capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        said = getattr(error, "stderr", None) or str(error)
        raise RunError(
            f"{binary} does not start: {said.strip()}. On Debian or Ubuntu, install "
            "libgl1 libx11-6 libxext6 libxrender1 libexpat1."
        ) from error
    return f"{SUMO_VERSION}, {binary}"


def _liboqs() -> str:
    from pqv2x.crypto import versions

    found = versions()
    return f"{found['liboqs']}, through liboqs-python {found['liboqs-python']}"


def _simulator(name: Literal["omnetpp", "veins", "inet"]) -> str:
    from pqv2x.engines.veins.installation import find_installation

    problem, version, root = (
        getattr(find_installation(), f"{name}_{part}") for part in ("problem", "version", "root")
    )
    if problem:
        raise InputError(problem)
    return f"{version}, {root}"


def _docker() -> str:
    import docker

    try:
        return f"{docker.from_env(timeout=_TIMEOUT_S).version()['Version']}"
    except (docker.errors.DockerException, OSError) as error:
        raise RunError(
            "No Docker engine answers. Install and start Docker, and check that `docker ps` works "
            "for this user."
        ) from error


def _image() -> str:
    from pqv2x.engines.veins.container import image_name
    from pqv2x.engines.veins.installation import installation_in_image

    found = installation_in_image()
    inet = "no INET" if found.inet_problem else f"INET {found.inet_version}"
    simulators = f"OMNeT++ {found.omnetpp_version}, Veins {found.veins_version} and {inet}"
    return f"{image_name()}, with {simulators}"


def _service(address: str) -> str:
    from pathlib import Path

    from pqv2x.service.client import Client
    from pqv2x.service.keys import KEYS_VARIABLE, read_keys
    from pqv2x.service.wire import RequestError

    key_file = os.environ.get(KEYS_VARIABLE)
    with Client(address, read_keys(Path(key_file)) if key_file else None, _TIMEOUT_S) as client:
        try:
            hello = client.call("hello")
        except RequestError as error:
            raise RunError(str(error)) from error
    return f"pqv2x {hello['pqv2x']}, {client.address}, {hello['sessions']} sessions"
