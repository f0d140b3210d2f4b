"""An experiment, from a preset, a file or a SUMO configuration, with settings laid over it."""

import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from pqv2x import papers, traffic
from pqv2x.errors import InputError, unknown_choice
from pqv2x.experiment import schema
from pqv2x.experiment.matrix import MAX_RUNS, Axis, Matrix, at, check_size, from_table
from pqv2x.experiment.provenance import InputFile
from pqv2x.tables import Cell
from pqv2x.toml_file import Document, KeyPath, decode, parse, plain, read_bounded

FORMAT_VERSION = 1
CASE_NAME = "name"
"""A case's key for what the report calls it. It is no setting, so `make_plan` takes it out."""
MAX_TITLE_LETTERS, MAX_NAME_LETTERS = 120, 60
PRESETS = {path.stem: path for path in sorted((Path(__file__).parent / "presets").glob("*.toml"))}

SUMO_SUFFIXES = (".sumocfg", ".sumo.cfg", ".sumocfg.gz", ".sumocfg.xml")
# A line that an .ini or a .ned file has, and no experiment.
_OMNETPP_FILE = re.compile(
    r"^[ \t]*(\[General\]|\[Config |\*\*?\.\S+[ \t]*=|(package|import) [\w.*]+;)", re.MULTILINE
)
DEPLOYMENTS = ("europe", "us")
_ALERT_SCENARIOS = ("rural", "urban")
# Setting one of these keys first drops the cases that have another value, if any case has this one.
_SELECTING_KEYS = ("scenario", "protocol.name", "security.scheme")
# A preset's values for these keys suit only its protocol, so changing the protocol drops them.
_PROTOCOL_BOUND_KEYS = ("security.scheme", "security.kem", "security.signature", "protocol.reply")
# A deployment's values for the keys that begin so suit only its own road.
_ROAD_BOUND_KEYS = ("duration", "traffic.")


@dataclass(frozen=True)
class Experiment:
    name: str
    source: str
    """The preset's name or the file's path, as the user typed it."""
    cases: list[Matrix]
    file: InputFile | None = None
    """Unless it is a preset or a SUMO configuration."""
    file_names: Mapping[str, str] = field(default_factory=dict)
    """What results call each path in the cases. `make_plan` fills it in, for parts to inherit."""
    paper: str | None = None
    """The paper that it repeats, by its own key `paper`. That is not inherited from a preset."""
    title: str | None = None
    """The report's heading. It is not inherited either."""

    def with_settings(self, settings: Matrix) -> "Experiment":
        return replace(self, cases=_overlay(self.cases, settings))


def open_experiment(source: str | os.PathLike[str]) -> Experiment:
    given = os.fspath(source)
    if given.casefold() in PRESETS:
        return _preset(given)
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (an unknown ~user stays as it is)
    if not os.path.isfile(path):  # noqa: PTH113 (never raises, whatever the name)
        raise not_found("experiment", given, (".toml", *SUMO_SUFFIXES), "a preset", PRESETS)
    suffix = next((s for s in SUMO_SUFFIXES if path.name.casefold().endswith(s)), None)
    if suffix or traffic.is_sumo_config(path):
        scenario = {"scenario": Axis((str(path.absolute()),), given)}
        name = _safe(path.name[: -len(suffix)] if suffix else path.stem)
        return Experiment(name, given, _overlay(_preset("highway").cases, scenario))
    if path.name.casefold().endswith((".xml", ".xml.gz")) or traffic.root_tag(path):
        raise InputError(f"{given} is not an experiment. Give the .sumocfg that names it.")
    text = decode(read_bounded(path))
    if _OMNETPP_FILE.search(text):
        raise InputError(
            f"{given} is not an experiment, but one of OMNeT++'s files. Give the .sumocfg that its "
            "simulation uses; a Veins project's .launchd.xml names it."
        )
    document = parse(text, given)
    cases, file = _cases(document, path.absolute().parent), InputFile.read(path.absolute())
    return Experiment(_safe(path.stem), given, cases, file, {}, _paper(document), _title(document))


def _safe(name: str) -> str:
    return name.strip(". ") or "experiment"


def not_found(
    what: str, given: str, suffixes: tuple[str, ...], kind: str, names: Collection[str]
) -> InputError:
    """An error with the nearest file that has one of the `suffixes`, or the nearest of `names`."""
    path, files = Path(os.path.expanduser(given)), []  # noqa: PTH111
    is_folder = os.path.isdir(path)  # noqa: PTH112
    with suppress(OSError, ValueError):
        entries = (path if is_folder else path.parent).iterdir()
        files = [str(entry) for entry in entries if entry.name.casefold().endswith(suffixes)]
    cause = "a folder" if is_folder else f"neither a file nor {kind} ({', '.join(names)})"
    choices = files if is_folder or os.sep in given else [*files, *names]
    return InputError(f"{unknown_choice(what, given, choices)} It is {cause}.")


@cache
def _preset(given: str) -> Experiment:
    if (name := plain(given).strip().casefold()) not in PRESETS:
        raise unknown_choice("preset", given, PRESETS)
    document = parse(PRESETS[name].read_text(encoding="utf-8"), f"preset {name}")

    def inherited(axis: Axis) -> Axis:
        origin = axis.origin or name
        return axis._replace(place=document.name, inherited=True, origin=origin, replaced=None)

    cases = [
        {key: inherited(axis) for key, axis in case.items()}
        for case in _cases(document, PRESETS[name].parent, is_preset=True)
    ]
    return Experiment(name, given, cases, paper=_paper(document), title=_title(document))


def preset_values(name: str) -> dict[str, Cell]:
    """The settings of a preset that is one run."""
    (case,) = _preset(name).cases
    return {key: axis.values[0] for key, axis in case.items()}


def _paper(document: Document) -> str | None:
    given, path = _take(dict(document.data), "paper", ())
    if given is None:
        return None
    if (name := plain(str(given)).strip().casefold()) not in papers.MODULES:
        raise InputError(f"{document.place(path)}: {unknown_choice('paper', name, papers.MODULES)}")
    return name


def _title(document: Document) -> str | None:
    given, path = _take(dict(document.data), "title", ())
    with at(document.place(path)):
        return _checked_text("title", given, MAX_TITLE_LETTERS)


def _checked_text(key: str, given: object, most_letters: int) -> str | None:
    if given is None:
        return None
    if not isinstance(given, str) or not given.strip():
        raise InputError(f"{key} must be some text, in quotes.")
    if len(text := " ".join(given.split())) > most_letters:
        raise InputError(f"{key} has {len(text):,} characters, and the limit is {most_letters}.")
    return text


def _cases(document: Document, folder: Path, is_preset: bool = False) -> list[Matrix]:
    top = dict(document.data)
    version, version_path = _take(top, "format", ())
    if version is not None and str(version) != str(FORMAT_VERSION):
        raise InputError(
            f"{document.place(version_path)}: this version of pqv2x reads format "
            f"{FORMAT_VERSION}, not {version!r}."
        )
    _take(top, "paper", ())
    _take(top, "title", ())
    if (misplaced := _take(top, CASE_NAME, ()))[0] is not None:
        raise InputError(
            f"{document.place(misplaced[1])}: {CASE_NAME} belongs in a [[case]]. The whole "
            "experiment has a title."
        )
    if not top:
        raise InputError(f"{document.name} sets nothing. Give it at least a preset or a scenario.")
    top_preset = _take(top, "preset", ())
    tables, cases_path = _take(top, "case", ())
    tables = [tables] if isinstance(tables, dict) else [{}] if tables is None else tables
    if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
        raise InputError(f"{document.place(cases_path)}: begin each case with a [[case]] line.")
    shared = from_table(top, document, (), folder)
    cases: list[Matrix] = []
    for number, table in enumerate(tables):
        own_preset = _take(table, "preset", (*cases_path, number))
        preset, preset_path = top_preset if own_preset[0] is None else own_preset
        given_name, name_path = _take(table, CASE_NAME, (*cases_path, number))
        own = _merged(shared, from_table(table, document, (*cases_path, number), folder))
        with at(place := document.place(name_path)):
            if name := _checked_text(CASE_NAME, given_name, MAX_NAME_LETTERS):
                own[CASE_NAME] = Axis((name,), place)
        with at(document.place(preset_path)):
            base = [{}] if preset is None else _preset(str(preset)).cases
        cases += _overlay(base, own, assumes=not is_preset)
        if len(cases) > MAX_RUNS:
            raise InputError(f"{document.name} has more cases than the limit of {MAX_RUNS:,} runs.")
    return cases


def _take(table: dict[str, Any], name: str, path: KeyPath) -> tuple[Any, KeyPath]:
    spelling = next((key for key in table if schema.fold(key) == name), name)
    return table.pop(spelling, None), (*path, spelling)


def _overlay(cases: list[Matrix], settings: Matrix, assumes: bool = True) -> list[Matrix]:
    """The cases with `settings`. If it `assumes`, each then gets the defaults that suit it."""
    with at(", ".join(axis.place for axis in settings.values() if len(axis.values) > 1)):
        check_size([settings])
    cases = _with_selection(cases, settings)
    if assumes:
        cases = [_with_defaults(case) for case in cases]
    rest = {key: axis for key, axis in settings.items() if key not in _SELECTING_KEYS}
    return [_merged(case, rest) for case in cases]


def _with_selection(cases: list[Matrix], settings: Matrix) -> list[Matrix]:
    for key in _SELECTING_KEYS:
        if key in settings:
            axis = settings[key]
            cases = [
                _changed(case, key, axis._replace(values=(value,)))
                for value in axis.values
                for case in _selected(cases, key, value)
            ]
    return cases


def _with_defaults(case: Matrix) -> Matrix:
    """The case on `highway`, unless it names a preset or is an alert study on the paper's roads.

    `rural` and `urban` hold only the paper's alert, so under `awareness` they name no more than
    a scenario. So a file and a command line that say the same give the same run.
    """
    chosen = case["protocol.name"].of_preset if "protocol.name" in case else None
    is_awareness = "protocol.name" in case and _folded(case["protocol.name"]) == {"awareness"}
    if chosen and not chosen.assumed and not (chosen.origin == "rural" and is_awareness):
        return case
    own = {
        key: axis._replace(replaced=None)
        for key, axis in case.items()
        if not axis.inherited or (key == "scenario" and not axis.assumed)
    }
    is_papers_road = "scenario" not in own or _folded(own["scenario"]) <= set(_ALERT_SCENARIOS)
    if is_papers_road and not ("protocol.name" in own and is_awareness):
        return own
    (highway,) = _preset("highway").cases
    base = {key: axis._replace(assumed=True) for key, axis in highway.items()}
    return _overlay([base], own, assumes=False)[0]


def _selected(cases: list[Matrix], key: str, value: object) -> list[Matrix]:
    """The cases that already have this value or leave it open; all, if none has it."""
    wanted = str(value).casefold()
    if not any(key in case and wanted in _folded(case[key]) for case in cases):
        return cases
    return [case for case in cases if key not in case or wanted in _folded(case[key])]


def _changed(case: Matrix, key: str, axis: Axis) -> Matrix:
    """The case with one value for `key`, less what a preset chose to suit the old value."""
    unsuited: tuple[str, ...] = ()
    if key in case and not _folded(axis) <= _folded(case[key]):
        signatures = case.get("security.signature")
        if key == "protocol.name" and "key-exchange" in (*case[key].values, *axis.values):
            unsuited = _PROTOCOL_BOUND_KEYS
        elif key == "security.scheme" and signatures and len(signatures.values) > 1:
            unsuited = ("security.signature",)
        elif key == "scenario":
            deployed = (name for name, old in case.items() if old.origin in DEPLOYMENTS)
            unsuited = tuple(name for name in deployed if name.startswith(_ROAD_BOUND_KEYS))
    kept = {name: old for name, old in case.items() if not (old.inherited and name in unsuited)}
    return kept | {key: axis.over(case.get(key))}


def _merged(base: Mapping[str, Axis], over: Matrix) -> Matrix:
    """A new list of RSUs or accidents replaces the old one whole."""
    replaced = schema.REPEATED.keys() & over.keys()
    kept = {key: axis for key, axis in base.items() if key.split(".")[0] not in replaced}
    return kept | {key: axis.over(kept.get(key)) for key, axis in over.items()}


def _folded(axis: Axis) -> set[str]:
    return {str(value).casefold() for value in axis.values}
