"""What we need to know of a SUMO configuration. SUMO itself reads the file unedited."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from msgspec import Struct

from pqv2x.errors import InputError
from pqv2x.traffic.sumo_xml import (
    cached_until_changed,
    check_size,
    elements,
    first_element,
    is_true,
    may_hold,
    parse_time,
    read_tree,
    root_tag,
)

_MAX_CONFIG_BYTES = 2**20
_SYNONYMS = {
    "n": "net-file",
    "net": "net-file",
    "r": "route-files",
    "routes": "route-files",
    "a": "additional-files",
    "additional": "additional-files",
    "w": "weight-files",
    "weights": "weight-files",
    "g": "gui-settings-file",
    "b": "begin",
    "e": "end",
    "abs-rand": "random",
    "srand": "seed",
    "X": "xml-validation",
    "N": "alternative-net-file",
    "data-files": "edgedata-files",
    "V": "version",
}
_WRITE_AND_EXIT = {"save-configuration", "save-config", "C", "save-template", "save-schema"}
_PRINT_AND_EXIT = ("help", "version")
_NEEDED_FILES = ("weight-files", "load-state", "gui-settings-file", "device.fcd-replay.file")
_OPTIONAL_FILES = (
    "fcd-output.filter-edges.input-file",
    "device.ssm.filter-edges.input-file",
    "astar.all-distances",
    "astar.landmark-distances",
    "edgedata-files",
    "alternative-net-file",
    "selection-file",
)
INPUT_OPTIONS = {
    *("net-file", "route-files", "additional-files", "phemlight-path"),
    *_NEEDED_FILES,
    *_OPTIONAL_FILES,
}
# Elements by which one input file names another, and the attribute that does.
REFERENCES = {"include": "href", "variableSpeedSign": "file", "calibrator": "file"}


class SumoConfig(Struct, frozen=True):
    path: Path
    options: dict[str, str]
    net: Path
    routes: tuple[Path, ...]
    additionals: tuple[Path, ...]
    other_inputs: tuple[Path, ...]
    begin_s: float
    end_s: float | None
    step_s: float
    scale: float

    def is_on(self, option: str) -> bool:
        return is_true(self.options.get(option, ""))

    def files(self) -> list[Path]:
        """Everything that SUMO reads, the configuration first."""
        nested = with_referenced([*self.additionals, *self.routes])
        return list(dict.fromkeys([self.path, self.net, *nested, *self.other_inputs]))


def read_config(path: Path) -> SumoConfig:
    root = read_tree(path, _MAX_CONFIG_BYTES)
    options = {option: expanded(value) for option, value, _ in option_elements(root)}

    def listed(option: str) -> list[Path]:
        return listed_files(path, options.get(option, ""))

    def needed(option: str) -> tuple[Path, ...]:
        return tuple(_checked(file, f"{option} in {path}") for file in listed(option))

    def time(option: str, default_s: float) -> float:
        seconds = parse_time(options[option]) if option in options else default_s
        if seconds is None:
            raise InputError(
                f"{option} in {path} is {options[option]!r}, which is neither seconds nor h:m:s."
            )
        return round(seconds, 3)  # SUMO counts milliseconds

    printing = {option for option in _PRINT_AND_EXIT if is_true(options.get(option, ""))}
    if found := _WRITE_AND_EXIT.intersection(options) | printing:
        raise InputError(f"{min(found)} in {path} makes SUMO exit without simulating. Remove it.")
    nets = needed("net-file")
    if len(nets) != 1:
        raise InputError(f"{path} is not a SUMO configuration with one net-file.")
    # A saved state's time is SUMO's default for `begin`.
    saved = (first_element(state, "snapshot").get("time", "") for state in needed("load-state"))
    begin_s = time("begin", parse_time(next(filter(None, saved), "")) or 0)
    end_s, step_s = time("end", -1), time("step-length", 1)
    if begin_s < 0 or 0 <= end_s <= begin_s:
        raise InputError(f"begin in {path} is {begin_s:g} s: it must be from 0 and before the end.")
    if step_s <= 0:
        raise InputError(f"step-length in {path} is under SUMO's minimum of 0.001 s.")
    other_inputs = [file for option in _NEEDED_FILES for file in needed(option)]
    other_inputs += [f for option in _OPTIONAL_FILES for f in listed(option) if f.is_file()]
    return SumoConfig(
        path=path,
        options=options,
        net=nets[0],
        routes=needed("route-files"),
        additionals=needed("additional-files"),
        other_inputs=tuple(other_inputs),
        begin_s=begin_s,
        end_s=end_s if end_s >= 0 else None,
        step_s=step_s,
        scale=parse_time(options.get("scale", "")) or 1,
    )


def with_referenced(files: list[Path]) -> list[Path]:
    """`files`, and the input files that they name in turn."""
    found = list(dict.fromkeys(files))
    for file in found:
        for named in _references(file):
            if named not in found:
                found.append(_checked(named, str(file)))
    return found


@cached_until_changed
def _references(file: Path) -> list[Path]:
    if not may_hold(file, [f"<{tag}" for tag in REFERENCES]):
        return []
    names = (attributes.get(REFERENCES[tag]) for tag, attributes in elements(file, REFERENCES))
    return [beside(file, name) for name in names if name]


def is_sumo_config(path: Path) -> bool:
    """Judged by content, as it may have any name. SUMO's other programs use other root tags."""
    root = root_tag(path)
    if root in (None, "configuration", "sumoConfiguration"):
        return root is not None
    is_other = str(root).endswith("Configuration") or path.stat().st_size > _MAX_CONFIG_BYTES
    return not is_other and any(elements(path, {"net-file"}))


def option_elements(root: ElementTree.Element) -> Iterator[tuple[str, str, ElementTree.Element]]:
    """Each option that is set: its full name, its value as written, and its element."""
    for element in root.iter():
        name = element.tag.rpartition("}")[2]
        if value := element.get("value") or element.get("v") or (element.text or "").strip():
            yield _SYNONYMS.get(name, name), value, element


def expanded(value: str) -> str:
    return re.sub(r"\$\{(.+?)\}", lambda match: os.environ.get(match[1], ""), value)


def listed_files(config: Path, value: str) -> list[Path]:
    names = (unquote(name.strip()) for name in value.split(","))
    return [beside(config, name) for name in names if name]


def beside(file: Path, name: str) -> Path:
    named = file.parent / (Path(name).expanduser() if name.startswith("~/") else name)
    # Dropping ".." by text is wrong after a symbolic link.
    return named.parent.resolve() / named.name if ".." in named.parts else named


def _checked(file: Path, named_by: str) -> Path:
    if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises on an over-long name)
        raise InputError(f"{file} does not exist. It is named by {named_by}.")
    check_size(file, file.stat().st_size)
    return file
