"""The user's OMNeT++ and Veins, and how to run a command among them."""

import functools
import os
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from pqv2x.engines.prefix import PREFIX_VARIABLE, behind_prefix, cache_folder, output_of
from pqv2x.engines.veins import container
from pqv2x.errors import InputError
from pqv2x.service.keys import KEYS_VARIABLE
from pqv2x.traffic.installation import veins_root

HOME_VARIABLE = "PQV2X_OMNETPP"
INET_VARIABLE = "PQV2X_INET"

_CHOICE_VARIABLES = (PREFIX_VARIABLE, HOME_VARIABLE)  # with these set, never use the image
_OR_EMBEDDED = "Or use --engine embedded, which needs neither."
_MARK = "pqv2x-found:"
_VEINS_INET = "subprojects/veins_inet"
# Behind a prefix, the installation may be visible only from there, so a shell does the looking.
_PROBE = rf"""
found() {{ printf '\n{_MARK}%s=%s\n' "$1" "$2"; }}
found omnetpp_root ""
if config=$(opp_configfilepath); then
    found omnetpp_root "$(dirname "$config")"
    found omnetpp_version "$(sed -n 's/^OMNETPP_VERSION *= *//p' "$config")"
    found toolchain "$(cksum < "$config")"
fi
if [ -z "$VEINS_ROOT" ] && launcher=$(command -v veins_run); then
    VEINS_ROOT=$(dirname "$(dirname "$launcher")")
fi
found veins_root "$VEINS_ROOT"
found veins_version "$(sed -n 's/^#define VEINS_VERSION_[MP][A-Z]* //p' \
    "$VEINS_ROOT/src/veins/veins.h" | paste -sd. -)"
for library in "$VEINS_ROOT"/src/libveins.so "$VEINS_ROOT"/src/libveins.dylib; do
    [ -f "$library" ] && found veins_library "$(cksum < "$library")"
done
found inet_root "$INET_ROOT"
found inet_number "$(sed -n -E 's/^#define INET_(VERSION|PATCH_LEVEL) +0x//p' \
    "$INET_ROOT/src/inet/common/INETDefs.h" | paste -sd '\0' -)"
for suffix in so dylib; do
    inet=$INET_ROOT/src/libINET.$suffix glue=$VEINS_ROOT/{_VEINS_INET}/src/libveins_inet.$suffix
    [ -f "$inet" ] && found inet_library "$(wc -c < "$inet")"  # too large to read at every start
    [ -f "$glue" ] && found veins_inet_library "$(cksum < "$glue")"
done
exit 0
"""
_INSTALL = (
    f"Install OMNeT++ 6 and Veins 5.3 with opp_env, and set {PREFIX_VARIABLE} to "
    "'opp_env run -w WORKSPACE veins-5.3.1 -c'."
)


@dataclass(frozen=True)
class Installation:
    """The simulators that were found. A part that is missing is empty."""

    omnetpp_root: str = ""
    omnetpp_version: str = ""
    toolchain: str = ""
    veins_root: str = ""
    veins_version: str = ""
    veins_library: str = ""
    inet_root: str = ""
    inet_number: str = ""
    """Its major, minor and patch numbers, in two hexadecimal digits each."""
    inet_library: str = ""
    veins_inet_library: str = ""
    image: str = ""
    """The id of the Docker image that holds it, if it is not on this machine."""

    @property
    def omnetpp_problem(self) -> str | None:
        if not self.omnetpp_version:
            return (
                f"OMNeT++ was not found. {_INSTALL} For a build of your own, put its bin folder on "
                f"PATH, or set {HOME_VARIABLE} to its folder."
            )
        if not self.omnetpp_version.startswith("6."):
            return f"{self.omnetpp_root} is OMNeT++ {self.omnetpp_version}, and 6.x is needed."
        return None

    @property
    def veins_problem(self) -> str | None:
        if not self.veins_version:
            where = f" in {self.veins_root}" if self.veins_root else ""
            return f"Veins was not found{where}. Set PQV2X_VEINS to the folder of Veins 5.3."
        if not self.veins_version.startswith("5.3."):
            return f"{self.veins_root} is Veins {self.veins_version}, and 5.3 is needed."
        if not self.veins_library:
            return f"Veins is not built. In {self.veins_root}, run: ./configure && make"
        return None

    @property
    def inet_version(self) -> str:
        return ".".join(map(str, bytes.fromhex(self.inet_number)))

    @property
    def veins_inet_root(self) -> str:
        return f"{self.veins_root}/{_VEINS_INET}"

    @property
    def inet_problem(self) -> str | None:
        if not self.inet_version:
            where = f" in {self.inet_root}" if self.inet_root else ""
            return f"INET was not found{where}. Set {INET_VARIABLE} to the folder of INET 4.5."
        if not self.inet_version.startswith("4.5."):
            return f"{self.inet_root} is INET {self.inet_version}, and 4.5 is needed."
        if not self.inet_library:
            return f"The INET in {self.inet_root} has no release build. Its INSTALL.md says how."
        if not self.veins_inet_library:
            return (
                "Veins' subproject veins_inet has no release build. It is in "
                f"{_VEINS_INET}, and its configure script takes --with-inet={self.inet_root}."
            )
        return None

    @property
    def grace_s(self) -> float:
        """How long a `command` may take to clean up, once it is told to end."""
        return container.REMOVAL_S if self.image else 0

    def command(self, folder: Path, words: list[str], **variables: str) -> list[str]:
        """What to execute so that `words` runs in `folder`, whatever the prefix clears."""
        exports = {"VEINS_ROOT": self.veins_root, "INET_ROOT": self.inet_root} | variables
        script = (
            f"cd {shlex.quote(str(folder.absolute()))} && {_exported(exports)}"
            f"exec {shlex.join(words)}"
        )
        if not self.image:
            return _on_this_machine(script)
        files = filter(None, (os.environ.get(KEYS_VARIABLE), variables.get("XAUTHORITY")))
        return container.command(self.image, script, [folder], [cache_folder(), *map(Path, files)])


def find_installation() -> Installation:
    inet = os.environ.get(INET_VARIABLE) or os.environ.get("INET_ROOT")
    roots = {"VEINS_ROOT": veins_root(), "INET_ROOT": inet and Path(inet).expanduser().absolute()}
    given = {name: str(root) for name, root in roots.items() if root}
    return _probe(tuple(_on_this_machine(_exported(given) + _PROBE)))


def require_installation() -> Installation:
    """The installation on this machine, or else the one in the container image."""
    installation = find_installation()
    if not installation.omnetpp_version and not any(map(os.environ.get, _CHOICE_VARIABLES)):
        try:
            return installation_in_image()
        except InputError as error:
            raise InputError(f"{installation.omnetpp_problem} {error} {_OR_EMBEDDED}") from None
    if problem := installation.omnetpp_problem or installation.veins_problem:
        raise InputError(f"{problem} {_OR_EMBEDDED}")
    # The `erlangen` scenario is found through this, which a prefix may have set only for itself.
    os.environ.setdefault("VEINS_ROOT", installation.veins_root)
    return installation


def installation_in_image() -> Installation:
    name = container.image_name()
    image = container.find_image(name)
    found = _probe(
        tuple(container.command(image, _PROBE)), f"The image {name}", container.REMOVAL_S
    )
    if problem := found.omnetpp_problem or found.veins_problem:
        raise InputError(f"In the image {name}: {problem}")
    return replace(found, image=image)


def _exported(variables: dict[str, str]) -> str:
    return "".join(f"export {name}={shlex.quote(value)} && " for name, value in variables.items())


def _on_this_machine(script: str) -> list[str]:
    if home := os.environ.get(HOME_VARIABLE):
        folder = shlex.quote(str(Path(home).expanduser().absolute() / "bin"))
        script = f'export PATH={folder}:"$PATH"; {script}'
    return behind_prefix(script)


@functools.cache
def _probe(
    command: tuple[str, ...], subject: str = PREFIX_VARIABLE, grace_s: float = 0
) -> Installation:
    lines = output_of(command, subject, f"{_MARK}omnetpp_root=", grace_s).splitlines()
    found = (line.removeprefix(_MARK) for line in lines if line.startswith(_MARK))
    return Installation(**dict(line.split("=", 1) for line in found))
