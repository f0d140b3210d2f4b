import csv
from pathlib import Path

import pandas as pd
import pqv2x
from sweep_support import TINY, pqv2x_command

RELEASED = Path(__file__).parents[1] / "released/9778ca7/results"
EXAMPLE = Path(__file__).parents[2] / "examples/revocation_list.py"


def test_every_table_reads_back_as_it_loads(tmp_path):
    printed = pqv2x_command("export", RELEASED, "--out", tmp_path, check=True).stdout
    assert "messages.csv: 2,112 rows\n" in printed
    tables = pqv2x.load(RELEASED)
    assert {path.stem for path in tmp_path.glob("*.csv")} == set(tables)
    assert len(pd.read_csv(tmp_path / "runs.csv")) == len(tables.pop("runs"))
    for name, table in tables.items():
        read = pd.read_csv(tmp_path / f"{name}.csv", engine="pyarrow")
        assert list(read.columns) == list(table.columns)
        assert _cells(read) == _cells(table)


def _cells(table):
    return table.astype(object).where(table.notna() & (table != ""), None).to_numpy().tolist()


def test_a_plugins_text_is_no_formula(tmp_path):
    (tmp_path / "sum.py").write_text(EXAMPLE.read_text().replace('Type("crl"', 'Type("=1+1"'))
    chosen = ("--plugin", tmp_path / "sum.py", "--set", "protocol.name=revocation")
    pqv2x_command("run", *TINY, *chosen, "--out", tmp_path / "out", check=True)
    pqv2x_command("export", tmp_path / "out", check=True)
    with (tmp_path / "out/csv/messages.csv").open(newline="", encoding="utf-8") as file:
        assert {row["kind"] for row in csv.DictReader(file)} == {"cam", "'=1+1"}


def test_what_is_no_result_folder_is_refused_and_nothing_is_written(tmp_path):
    done = pqv2x_command("export", tmp_path)
    assert done.returncode == 2
    assert "not a folder of pqv2x results" in done.stderr
    assert not list(tmp_path.iterdir())
