"""Write docs/settings.md and docs/results.md from the code that defines their contents.

Run it after changing a setting or a result column: `.venv/bin/python scripts/reference_docs.py`.
"""

import ast
import inspect
import itertools
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, get_args, get_origin

from pqv2x.experiment.schema import FIELDS, REPEATED, alternatives
from pqv2x.measure.notices import NOTES, WARNINGS
from pqv2x.results.layout import FORMAT_VERSION
from pqv2x.results.record import JUDGED_COLUMNS, SCENARIO_COLUMNS
from pqv2x.settings import RunSettings
from pqv2x.tables import SUMMARY_COLUMNS, TABLES, Column
from pydantic.fields import FieldInfo

DOCS = Path(__file__).resolve().parents[1] / "docs"

_GENERATED = "<!-- Written by scripts/reference_docs.py. Edit that, or the code that it reads. -->"
_TYPE_NAMES = {int: "integer", float: "number", str: "text", bool: "true or false"}
_BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}

_SETTINGS_HEAD = """\
# Settings

Every key works in an experiment file, with `--set KEY=VALUE`, and in `pqv2x.run`. Each takes a
list, which makes a sweep, and each has a column in `runs.csv`. [Studies](studies.md) gives the
syntax. Times are seconds, sizes bytes and distances metres.

The defaults below are those of `rural`. Nearly every other run
[starts from Europe's deployment](studies.md#what-a-run-starts-from), which changes many.
A key with no default has the value that its meaning gives, and `none` returns such a number
to that state. A plugin adds [keys of its own](plugins/README.md#settings-of-its-own),
as `plugin.NAME.KEY`.
"""

_RESULTS_HEAD = f"""\
# Results

Times are seconds, sizes bytes and distances metres. An empty cell means that the measure does not
apply, never zero. Every table also has the column `run`, which names a row's run.

| path | holds |
|---|---|
| `report.html`, `figures/`, `verdict.csv` | the report, and its figures and verdict as files |
| `runs.csv` | one row for each finished run of the latest experiment |
| `TABLE.parquet` | each table below, for the same runs |
| `manifest.json` | what was run, from which inputs, by which code |
| `runs/RUN/` | one stored run: `run.json`, its tables, and SUMO's files in `simulator/` |
| `runs/RUN/air.pcapng`, `pki/` | [what went on air](captures.md), with `output.pcap` |
| `maps/` | each scenario's roads and buildings, so that `pqv2x report` needs only this folder |
| `signatures.json` | after `zks-paper`: each signature's sizes and times on this machine |
| `failed/RUN/` | the logs of a run that failed |
| `earlier/NNN/`, `unfinished/`, `damaged/NNN/` | [what is kept](#what-is-kept) of other commands |

`runs/` is the record, and keeps the runs of earlier experiments too. `runs.csv` and the top-level
tables are joined from it at the end of each sweep. [`pqv2x.load`](studies.md#from-python) reads it,
and `pqv2x export DIR` writes every table as CSV in UTF-8, for R and spreadsheets, into `DIR/csv`.

## What is kept

Every file appears whole or not at all. A hidden list of checksums tells pqv2x's files from yours.

- **A command succeeds in a folder that holds another experiment.** That one's tables, verdict,
  report and `csv/` move to `earlier/NNN/`. Files that you added stay where they are. The same
  happens if `--force` gives other figures.
- **A command fails or is interrupted.** The folder's results stay, and the new experiment is in
  `unfinished/` until you repeat the command. A folder with no results yet takes it directly.
- **`run`, `capacity` or `report` would replace a file that you edited**, or one that an earlier
  release wrote. The experiment is first kept as it was in `earlier/NNN/`, except by
  `report --force`.
- **A damaged run is performed again.** What was left of it moves to `damaged/NNN/`.
- **`export` or `bench --out` would replace a file that is not as it wrote it.** It stops with
  status 2 and writes nothing, unless given `--force`.

The command says where things went. `earlier/NNN/` and `unfinished/` are result folders:
`pqv2x.load`, `report` and `export` open them, and you can move or delete each alone. Their runs are
hard links to those in `runs/`, and take no more space. `cp -a` and `rsync -aH` keep the links.

## Sharing a folder

No file holds an absolute path. A scenario, profile or capture goes by its file name, after as few
folders as tell it from others in the experiment. Paths are also cut to file names in errors, and in
the logs and outputs of SUMO and OMNeT++. A folder of an earlier release keeps the paths that it
stored, but a new report or export of it has none.

## Damaged and older folders

Each `run.json` holds the SHA-256 of its run's tables, capture and certificates, and a checksum of
its own settings and results. You can edit its notes, and anything in `simulator/`.

| missing or damaged | `pqv2x.load` and `pqv2x report` | repeating `pqv2x run` |
|---|---|---|
| a file of a run | refuse, and name the file | performs only that run again |
| a map | `report` refuses, and names it | draws it again |
| `manifest.json` | warn, and read the runs in `runs.csv`, or else all | keeps every intact run |

A file that was copied from another run counts as damaged. `pqv2x.load(folder, skip_damaged=True)`
warns and reads the intact runs. A table or column that is newer than a run is empty for that run.
Runs of 9778ca7 have no checksums, and are checked by size and by decoding every table, which can
miss a changed value.

## manifest.json

Each `run.json` and Parquet file has the format version too. Another is never overwritten.

| key | meaning |
|---|---|
| `format`, `format_version` | `pqv2x-results` and {FORMAT_VERSION}; any other folder is refused |
| `experiment` | its name |
| `experiment_id` | a hash of its name, paper, runs and search options: a repeat has the same |
| `versions` | Python, the libraries, and hashes of pqv2x's source, data, binaries and plugins |
| `inputs` | the SHA-256 of each experiment, scenario, profile, capture and plugin file, by name |
| `profiles` | each device profile, whole |
| `backends` | `real`, `modelled` or both |
| `plugin_columns` | the meaning of each column that a plugin's protocol added |
| `swept` | the keys that differ between runs as given |
| `runs` | every planned run's id |
| `complete` | whether all of them finished and the joined tables were written |
| `failed` | each failed run's label, error and settings, and a traceback if code was at fault |
| `notes` | what was assumed or changed to run the scenarios |

## runs.csv

The file is UTF-8. It starts with `run`, an id hashed from the run's settings, inputs and code. A
column for each [setting](settings.md) follows, with the value that was used, and then those below.
Text that a spreadsheet would take for a formula has an apostrophe before it; `pqv2x.load` gives
the text without.
"""

_NOTICES_HEAD = """\
## Notices

A run's `notices` cell is a JSON list, such as `[{"code":"checks-dropped","values":{"count":105}}]`.
Programs should read that: codes and the names of values stay, and sentences may change. `warnings`
and `notes` say the same in words. Runs stored before 0.2.0 have only the codes `old-warning` and
`old-note`, whose values are the pieces of a sentence.
"""


def _meanings(model: type) -> dict[str, str]:
    """The text under each field. Pydantic would read it anew at every start of the program."""
    (definition,) = ast.parse(inspect.getsource(model)).body
    return {
        field.target.id: inspect.cleandoc(text.value.value)
        for field, text in itertools.pairwise(definition.body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }


def settings_page() -> str:
    parts = [_GENERATED, _SETTINGS_HEAD]
    by_section = sorted(FIELDS.items(), key=lambda item: "." in item[0])
    for section, items in itertools.groupby(by_section, lambda item: item[0].rpartition(".")[0]):
        parts.append(f"## {section or 'The run'}\n")
        model = RunSettings
        if section:
            model = REPEATED.get(section, RunSettings.model_fields[section].annotation)
            if about := _meanings(RunSettings).get(section):
                parts.append(f"{about}\n")
        meanings = _meanings(model)
        rows = [
            (f"`{key}`", _default(field), _values(field), meanings.get(key.split(".")[-1], ""))
            for key, field in items
        ]
        parts.append(_table(("key", "default", "values", "meaning"), rows))
    return "\n".join(parts)


def results_page() -> str:
    parts = [
        _GENERATED,
        _RESULTS_HEAD,
        _columns(SUMMARY_COLUMNS + JUDGED_COLUMNS + SCENARIO_COLUMNS),
    ]
    for name, table in TABLES.items():
        parts += [f"## {name}\n", f"A row is {table.row}.\n"]
        parts.append(_columns(table.columns))
    parts.append(_NOTICES_HEAD)
    for kind, sentences in (("warning", WARNINGS), ("note", NOTES)):
        rows = [(f"`{code}`", _with_names(sentence)) for code, sentence in sentences.items()]
        parts.append(_table((kind, "meaning, with the names of its values"), rows))
    return "\n".join(parts)


def _with_names(sentence: str) -> str:
    return re.sub(r"\{(\w+)[^}]*\}", r"`\1`", sentence)


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default is None:
        return ""
    if isinstance(field.default, bool | str):
        return f"`{str(field.default).lower() if field.annotation is bool else field.default}`"
    return f"{field.default:g}"


def _values(field: FieldInfo) -> str:
    constraints = [*field.metadata, *_inner_constraints(field.annotation)]
    bounds = ", ".join(
        f"{sign} {getattr(constraint, name):,.10g}"
        for name, sign in _BOUNDS.items()
        for constraint in constraints
        if hasattr(constraint, name)
    )
    return ", ".join(
        f"{_TYPE_NAMES[option]} {bounds}".strip() if isinstance(option, type) else f"`{option}`"
        for option in alternatives(field.annotation)
        if option is not NoneType
    )


def _inner_constraints(annotation: Any) -> list[Any]:
    return [
        constraint
        for option in get_args(annotation)
        if get_origin(option) is Annotated
        for constraint in option.__metadata__[0].metadata
    ]


def _columns(columns: Iterable[Column]) -> str:
    rows = [(f"`{column.name}`", _TYPE_NAMES[column.type], column.meaning) for column in columns]
    return _table(("column", "type", "meaning"), rows)


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Iterable[str]) -> str:
        escaped = (re.sub(r"\s+", " ", cell).replace("|", r"\|") for cell in cells)
        return f"| {' | '.join(escaped)} |\n"

    return line(headings) + "|---" * len(headings) + "|\n" + "".join(map(line, rows))


PAGES = {"settings.md": settings_page, "results.md": results_page}

if __name__ == "__main__":
    for file_name, page in PAGES.items():
        (DOCS / file_name).write_text(page(), encoding="utf-8")
