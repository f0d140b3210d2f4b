"""The paths that SUMO is given: every output goes to the run's folder, and no name is misread.

SUMO puts its `output-prefix` between an output's folder and its name. A prefix that climbs to the
root from there redirects them all with no file edited, but only if each of those folders exists
and no two outputs share a name. Otherwise SUMO reads copies in which only the paths differ.
"""

import atexit
import functools
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

from pqv2x.traffic.config import (
    INPUT_OPTIONS,
    REFERENCES,
    SumoConfig,
    beside,
    expanded,
    listed_files,
    option_elements,
    with_referenced,
)
from pqv2x.traffic.sumo_xml import cached_until_changed, elements, may_hold, read_tree

_COPIES_FOLDER = "pqv2x-inputs"
_UP_TO_ROOT = "../" * 64
_NOT_FILES = {"", "-", "stdout", "STDOUT", "stderr", "STDERR", "nul", "NUL", "/dev/null"}
_DEVICE_OUTPUTS = ("device.ssm.file", "device.toc.file")  # relative to the configuration
_OTHER_OUTPUT_OPTIONS = {
    *("netstate-dump", "ndump", "netstate", "summary", "tripinfo", "personinfo", "vehroutes"),
    *("personroutes", "log", "l", "log-file", "message-log", "error-log"),
    *("save-state.prefix", "save-state.files", *_DEVICE_OUTPUTS),
}
_OUTPUT_ATTRIBUTES = {"timedEvent": "dest", "calibrator": "output"} | dict.fromkeys(
    (
        *("e1Detector", "inductionLoop", "instantInductionLoop", "e2Detector", "laneAreaDetector"),
        *("e3Detector", "entryExitDetector", "edgeData", "laneData", "routeProbe", "vTypeProbe"),
    ),
    "file",
)
_OUTPUT_PARAMETERS = ("file", *_DEVICE_OUTPUTS)  # `file` is for a traffic light's detectors
# In a path SUMO reads these as a list, a socket, an escape, a variable, a folder and the clock.
# It also trims spaces, and reads letters beyond ASCII by the locale.
_SPECIAL = re.compile(r"[,;:%$\\]|TIME|[^ -~]| $")
_LINK = re.compile(r"/[^\s']*/pqv2x-link-\w+/link")


def is_output_option(option: str) -> bool:
    return option.endswith(("-output", ".output")) or option in _OTHER_OUTPUT_OPTIONS


def redirecting_options(config: SumoConfig, folder: Path) -> dict[str, str]:
    """The configuration to give SUMO, and its prefix. `folder` must have a plain name."""
    outputs = list(_outputs(config))
    names = _unique_names([path for _, path in outputs])
    prefix_suffices = not _SPECIAL.search(config.path.name) and all(
        _is_redirectable(given, path) and names[path] == path.name for given, path in outputs
    )
    path = _plainly(config.path) if prefix_suffices else _copied(config, folder, names)
    own_prefix = config.options.get("output-prefix", "").rpartition("/")[2]
    return {
        "configuration-file": str(path),
        "output-prefix": f"{_UP_TO_ROOT}{folder.relative_to(folder.anchor)}/{own_prefix}",
    }


def plain_folder(folder: Path) -> Path:
    """The folder, through a temporary link if SUMO would misread its name."""
    return _link(folder) if _SPECIAL.search(str(folder)) else folder


def with_real_folders(message: str) -> str:
    """A message of SUMO's, with the links of `plain_folder` resolved."""
    return _LINK.sub(lambda link: os.path.realpath(link[0]), message)


@functools.cache
def _link(folder: Path) -> Path:
    link = Path(tempfile.mkdtemp(prefix="pqv2x-link-")) / "link"
    atexit.register(shutil.rmtree, link.parent, ignore_errors=True)
    link.symlink_to(folder)
    return link


def _copied(config: SumoConfig, folder: Path, names: dict[Path, str]) -> Path:
    """Copy the configuration and each input that names outputs, with those paths changed."""
    copies, made = folder / _COPIES_FOLDER, dict[Path, Path]()
    copies.mkdir(exist_ok=True)

    def output(given: str, base: Path) -> str:
        return given if given in _NOT_FILES else str(folder / names[_located(given, base)])

    def copy_of(file: Path) -> Path:
        if file not in made and any(map(_named_outputs, with_referenced([file]))):
            made[file] = copies / f"{len(made)}-{_portable(file.name).removesuffix('.gz')}"
            root = read_tree(file)
            for element in root.iter():
                if attribute := _output_attribute(element.tag, element.attrib):
                    base = config.path if element.get("key") in _DEVICE_OUTPUTS else file
                    element.set(attribute, output(element.attrib[attribute], base))
                if named := element.get(REFERENCES.get(element.tag, "")):
                    element.set(REFERENCES[element.tag], str(copy_of(beside(file, named))))
            ElementTree.ElementTree(root).write(made[file], encoding="utf-8")
        return made.get(file) or _plainly(file)

    root = read_tree(config.path)
    for option, value, element in list(option_elements(root)):
        if is_output_option(option):
            value = ",".join(output(name, config.path) for name in _split(option, value))
        elif option in INPUT_OPTIONS:
            locate = copy_of if option in ("additional-files", "route-files") else _plainly
            files = map(locate, listed_files(config.path, expanded(value)))
            value = ",".join(quote(os.fsencode(file)) for file in files)
        else:
            continue
        element.text, element.attrib = None, {"value": value}
    ElementTree.ElementTree(root).write(copies / "run.sumocfg", encoding="utf-8")
    return copies / "run.sumocfg"


def _outputs(config: SumoConfig) -> Iterator[tuple[str, Path]]:
    """Each output's name as it is written, and the path that the name means."""
    named = [
        (name, config.path)
        for option, value, _ in option_elements(read_tree(config.path))
        if is_output_option(option)
        for name in _split(option, value)
    ]
    for file in with_referenced([*config.additionals, *config.routes]):
        named += [
            (name, config.path if key in _DEVICE_OUTPUTS else file)
            for name, key in _named_outputs(file)
        ]
    return ((name, _located(name, base)) for name, base in named if name not in _NOT_FILES)


@cached_until_changed
def _named_outputs(file: Path) -> list[tuple[str, str | None]]:
    """Each output that the file names, with the `key` of the `param` that names it, if any."""
    if not may_hold(
        file, [*(f"<{tag}" for tag in (*_OUTPUT_ATTRIBUTES, "tlLogic")), *_DEVICE_OUTPUTS]
    ):
        return []
    found = (
        (attributes[attribute], attributes.get("key"))
        for tag, attributes in elements(file, {*_OUTPUT_ATTRIBUTES, "param"})
        if (attribute := _output_attribute(tag, attributes))
    )
    return list(dict.fromkeys(found))


def _output_attribute(tag: str, attributes: dict[str, str]) -> str | None:
    is_parameter = tag == "param" and attributes.get("key") in _OUTPUT_PARAMETERS
    attribute = "value" if is_parameter else _OUTPUT_ATTRIBUTES.get(tag)
    return attribute if attribute in attributes else None


def _split(option: str, value: str) -> list[str]:
    names = value.split(",") if option == "save-state.files" else [value]
    return [name.strip() for name in names]


def _located(given: str, base: Path) -> Path:
    return Path(os.path.abspath(base.parent / expanded(given).replace("\\", "/")))  # noqa: PTH100


def _unique_names(outputs: list[Path]) -> dict[Path, str]:
    """A name for each output. One that is already taken gets its folder's name in front."""
    names: dict[Path, str] = {}
    taken: set[str] = set()
    for path in dict.fromkeys(outputs):
        name = _portable(path.name)
        while name in taken:
            name = f"{_portable(path.parent.name)}-{name}"
        names[path] = name
        taken.add(name)
    return names


def _portable(name: str) -> str:
    return re.sub(r"[,;:%$\\]", "_", name)


def _plainly(file: Path) -> Path:
    return plain_folder(file.parent) / file.name


def _is_redirectable(given: str, path: Path) -> bool:
    """Whether a prefix can redirect it. Not with "..": SUMO would pass through other folders."""
    return not _SPECIAL.search(given) and ".." not in given and os.path.isdir(path.parent)  # noqa: PTH112
