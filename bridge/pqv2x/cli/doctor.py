"""`pqv2x doctor`"""

import os
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Exit, Option

from pqv2x.errors import InputError, RunError

_TIMEOUT_S = 5


def command(
    service: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Check only that a `pqv2x serve` answers here."),
    ] = None,
) -> None:
    """Say which simulators and libraries were found, and what to do about the rest."""
    # A name, what needs it unless everything does, and a function that says what was found.
    checks: list[tuple[str, str, Callable[[], str]]] = [
        ("SUMO", "", _sumo),
        ("liboqs", "", _liboqs),
        ("OMNeT++", "--engine veins", partial(_simulator, "omnetpp")),
        ("Veins", "--engine veins", partial(_simulator, "veins")),
        ("INET", "--engine inet", partial(_simulator, "inet")),
        ("Docker", "containers", _docker),
        ("Image", "--engine veins without OMNeT++", _image),
    ]
    if service is not None:
        checks = [("Service", "", partial(_service, service))]
    broken = False
    for name, only_for, describe in checks:
        try:
            print(f"{name:<8} found    {describe()}")
        except (InputError, RunError) as problem:
            need = f" (Needed only for {only_for}.)" if only_for else ""
            print(f"{name:<8} missing  {problem}{need}")
            broken |= not only_for
    if broken:
        raise Exit(1)


def _sumo() -> str:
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
