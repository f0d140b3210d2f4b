"""The words "quantum-safe" never stand beside accepted forgeries without a warning."""

import pandas as pd
from pqv2x.report import terminal, write_report
from pqv2x.report.study import Study
from report_folders import losing, write_folder
from rich.console import Console


def run(scheme, forged, **settings):
    made = losing({"security.scheme": scheme, "traffic.vehicles": 50} | settings, confirmed=1.0)
    made.summary |= {"security_label": "quantum-safe at once", "forgeries_accepted": forged}
    return made


def test_a_forged_scheme_is_marked_wherever_it_is_called_quantum_safe(tmp_path):
    attack = {"attack.kind": "forge", "attack.quantum": True}
    runs = [run("hybrid", None), run("hybrid", 7, **attack), run("pqc", 0, **attack)]
    folder = write_folder(tmp_path / "out", runs)
    page = write_report(folder).read_text()
    assert page.index("trusted an attacker") < page.index('id="verdict"')
    assert "but receivers trusted forgeries under hybrid" in page
    labels = (
        pd.read_csv(folder / "verdict.csv").groupby("security.scheme")["security_label"].unique()
    )
    assert labels.map(list).to_dict() == {
        "hybrid": ["quantum-safe at once; FORGED here under quantum forge"],
        "pqc": ["quantum-safe at once"],
    }
    console = Console(record=True, width=200)
    console.print(terminal.summary(Study.read(folder)))
    assert "Forged: receivers trusted an attacker's messages under hybrid" in console.export_text()
