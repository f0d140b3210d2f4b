"""The manual's links, generated lists and examples. tests/docker/stack_manual.py runs it whole."""

import re
import runpy
import shlex
import subprocess

import pqv2x
import pytest
from manual_pages import CHECKOUT, PAGES, blocks, file_name, prose
from pqv2x.experiment.matrix import from_assignments
from pqv2x.experiment.plan import make_plan
from pqv2x.experiment.sources import PRESETS, open_experiment

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for target in re.findall(r"\]\((?!https://)([^)]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@each_page
def test_every_link_leads_somewhere(page):
    broken = [
        (path, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(CHECKOUT.glob("docs/*.md")) <= {path for path, _ in links(CHECKOUT / "README.md")}


@pytest.mark.skipif(not (CHECKOUT / ".git").exists(), reason="needs a git clone")
def test_the_code_points_only_to_pages_that_exist():
    search = ["git", "grep", "-ohE", r"docs/[a-zA-Z/-]+\.(md|csv)", "--", ":!tests/released"]
    named = subprocess.check_output(search, cwd=CHECKOUT, text=True).split()
    assert {path for path in named if not (CHECKOUT / path).exists()} == set()


def test_the_generated_lists_are_current():
    script = runpy.run_path(str(CHECKOUT / "scripts/reference_docs.py"))
    for name, rows in script["FILES"].items():
        stored = (script["REFERENCE"] / name).read_text("utf-8")
        assert stored == script["as_csv"](rows()), "run scripts/reference_docs.py"


def test_every_command_on_a_preset_has_valid_settings():
    shell = "".join(text for page in PAGES for language, text in blocks(page) if language == "sh")
    commands = re.findall(r"^pqv2x (?:run|compare) (.*)", shell.replace("\\\n", ""), re.MULTILINE)
    checked = 0
    for name, *words in (shlex.split(command, comments=True) for command in commands):
        # The others need a file that the reader makes.
        if name in PRESETS and not any(word.endswith((".py", ".toml")) for word in words):
            given = from_assignments([word for word in words if "=" in word])
            checked += bool(make_plan(open_experiment(name).with_settings(given)).jobs)
    assert checked > 5


@pytest.fixture
def saved(tmp_path):
    """A folder with the files that Getting started tells its reader to save."""
    for _, text in blocks("docs/getting-started.md"):
        if name := file_name(text):
            (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def test_the_first_study_has_eight_runs(saved):
    assert len(make_plan(open_experiment(saved / "first.toml")).jobs) == 8


@pytest.mark.parametrize(("algorithm", "is_forged"), [("MAYO-1", False), ("ECDSA-P256", True)])
def test_the_first_scheme_resists_a_quantum_attacker_until_it_takes_ecdsa(
    saved, algorithm, is_forged
):
    plugin = saved / "my_scheme.py"
    plugin.write_text(plugin.read_text("utf-8").replace("MAYO-1", algorithm), "utf-8")
    settings = {"security.scheme": "my-scheme", "attack.kind": "quantum", "duration": 2}
    settings |= {"traffic.vehicles": 4, "traffic.length": 200}
    with pqv2x.simulate("europe", settings, plugins=[plugin]) as run:
        row = run.finish()["runs"].iloc[0]
    assert row["forgeries_received"] > 0 and row["tracked_share"] > 0.5
    assert (row["forgeries_accepted"] > 0) == is_forged
