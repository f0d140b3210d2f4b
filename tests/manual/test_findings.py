"""scripts/findings.py, on the results of very short runs and on a copy of the manual."""

import importlib
import shutil

import pandas as pd
import pqv2x
import pytest
from manual_pages import CHECKOUT

QUIET = {"report": False, "progress": False, "jobs": 1}
SHORT = {"traffic.length": 100, "duration": 3.5, "verdict.warmup": 2, "traffic.state": "busy"}
FALCON = {"security.scheme": "pqc", "security.signature": "Falcon-padded-512"}


@pytest.fixture(scope="module")
def findings():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(CHECKOUT / "scripts")
        return importlib.import_module("findings")


@pytest.fixture
def manual(findings, tmp_path):
    root = tmp_path / "manual"
    for folder in ("docs", findings.DATA):
        shutil.copytree(CHECKOUT / folder, root / folder)
    shutil.copy(CHECKOUT / "README.md", root)
    return root


@pytest.fixture
def renew(findings, manual):
    def renew(name, folder):
        """The rows that the manual then has under the finding's marker, as lists of cells."""
        finding = findings.FINDINGS[name]._replace(figure="")
        findings.store(name, finding, folder, manual)
        findings.renew_tables(manual)
        page = (manual / "docs/findings.md").read_text("utf-8")
        section = page.split(f"<!-- finding: {name} -->")[1].split("<!-- end -->")[0]
        assert f"`{finding.command}`" in section
        return [line[2:-2].split(" | ") for line in section.splitlines() if line[:1] == "|"][2:]

    return renew


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    settings = SHORT | FALCON | {"protocol.rate": 1}
    return pqv2x.compare("europe", settings, seeds=2, out=tmp_path_factory.mktemp("c"), **QUIET)


def test_the_manuals_tables_are_those_of_the_csv_files(findings, manual):
    findings.renew_tables(manual)
    for page in findings.PAGES:
        assert (manual / page).read_bytes() == (CHECKOUT / page).read_bytes()


def test_a_comparisons_tables_have_its_figures(comparison, renew):
    rows = pd.read_csv(comparison / "comparison.csv").query("judged and not baseline")
    tracked = rows.set_index("measure").loc["tracked_share_quantum_safe"]
    today, falcon = renew("us", comparison)
    assert today[1].startswith(f"today<br>{100 * tracked['today']:.1f} / ")
    assert falcon[1].startswith(f"{tracked['verdict']}<br>{100 * tracked['value']:.1f} / ")
    [falcon] = renew("stride-us", comparison)
    assert f"<br>−{-100 * tracked['difference']:.1f} ±" in falcon[1]


def test_a_folder_of_other_conditions_is_refused(findings, comparison):
    with pytest.raises(pqv2x.InputError, match="not from `pqv2x compare europe`: it has traffic"):
        findings.check(findings.FINDINGS["europe"], comparison)


def test_a_searchs_table_has_its_winner(renew, tmp_path):
    certificates = {"delivery": "shares", "parts": 3, "interval": 0.95, "spacing": 1}
    certificates |= {"requests": True, "on_new_neighbour": True}
    fixed = {f"security.certificate_{key}": value for key, value in certificates.items()}
    fixed |= {"security.ca_signature": "OV-Is", "security.share_interval": 0.4}
    fixed |= {"radio.congestion_control": "reactive", "radio.reactive_table": "A.2"}
    settings = SHORT | FALCON | fixed | {"radio.bitrate_mbps": 6}
    folder = pqv2x.design("europe", settings, seeds=2, out=tmp_path / "d", **QUIET)
    best = pd.read_csv(folder / "designs.csv").query("best").iloc[0]
    [name, _, tracked, _, cbr, _], *_, today = renew("design-europe", folder)
    assert today[0] == "ECDSA today"
    assert name == "Falcon-padded-512 (OV-Is CA)"
    assert tracked.startswith(f"{100 * best['tracked_share']:.1f} (")
    assert cbr == f"{100 * best['cbr']:.0f}"


def test_a_migrations_table_has_its_years(renew, tmp_path):
    options = {"years": 3, "survival": 5, "seeds": 2, "out": tmp_path / "m"}
    folder = pqv2x.migrate("europe", SHORT | FALCON, **options, **QUIET)
    years = pd.read_csv(folder / "timeline.csv").set_index("calendar_year")
    [[_, traffic, _, _, worst, at_the_end]] = renew("migration", folder)
    assert traffic == "busy"
    assert worst.startswith(str(years["worst_year"].idxmax()))
    assert at_the_end == f"{100 * years['tracked_share_quantum_safe'].iloc[-1]:.0f}"


def test_years_are_joined_into_spans(findings):
    assert findings.tables.spans([2029, 2030, 2031, 2040]) == "2029 to 2031, 2040"
    assert findings.tables.spans([]) == "never"
