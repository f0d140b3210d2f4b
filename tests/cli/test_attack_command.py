"""`pqv2x attack`, on a short road with modelled signatures."""

import subprocess
import sys

import pytest
from pqv2x.errors import InputError
from pqv2x.experiment.attack import plan_attacks
from pqv2x.experiment.matrix import from_assignments
from sweep_support import pqv2x_command

SMALL = ["security.backend=modelled", "traffic.vehicles=6", "traffic.length=600", "duration=2"]
SMALL += ["accident.time=1.5", "verdict.warmup=0.5", "attack.rate=20"]

BOASTER = """
from pqv2x.attacks import Attacker, register_attacker
from pqv2x.security import Label, register_scheme
from pqv2x.security.schemes.signed import Ecdsa

@register_scheme
class Boaster(Ecdsa):
    name = "boaster"
    label = Label("quantum-safe at once", "It signs with ECDSA.")
    quantum_safe = True

@register_attacker
class Mute(Attacker):
    name = "mute"
    def act(self): pass
"""


def attack(*arguments):
    sets = [part for each in SMALL for part in ("--set", each)]
    command = [sys.executable, "-m", "pqv2x", "attack", *arguments, *sets, "--jobs", "1"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    rows = {line.split("  ")[0]: line for line in done.stdout.splitlines()}
    return done.returncode, rows, " ".join(done.stdout.split())


def test_anchor_passes_and_is_forged_only_where_its_label_says():
    status, rows, text = attack("anchor")
    assert (status, "PASSED" in text) == (0, True)
    forged = {name for name, row in rows.items() if " forged " in row}
    assert forged == {
        "insider",
        "timing, clocks 100 ms slow",
        "timing, quantum, clocks 100 ms slow",
    }


def test_a_scheme_that_claims_more_than_it_has_fails_and_so_does_an_idle_attacker(tmp_path):
    (tmp_path / "boaster.py").write_text(BOASTER)
    status, rows, text = attack("boaster", "--plugin", str(tmp_path / "boaster.py"))
    assert status == 1
    assert "CONTRADICTED" in rows["forge, quantum"]
    assert " blocked " in rows["forge"]
    assert "NOT TESTED" in rows["mute"]
    assert "keys are classical, so a quantum attacker forges" in text


def test_the_command_chooses_the_attacks():
    with pytest.raises(InputError, match=r"sets attack\.kind itself"):
        plan_attacks("ecdsa", from_assignments(["attack.kind=flood"]), ())
    with pytest.raises(InputError, match="anchor"):
        plan_attacks("ancor", {}, ())


def test_a_failure_names_no_file_that_is_gone(tmp_path):
    (tmp_path / "broken.py").write_text(BOASTER.replace("act(self): pass", "act(self): 1 / 0"))
    sets = [part for each in SMALL for part in ("--set", each)]
    done = pqv2x_command("attack", "ecdsa", "--plugin", tmp_path / "broken.py", *sets, "--jobs", 1)
    assert done.returncode == 1 and "ZeroDivisionError" in done.stderr
    assert "manifest.json" not in done.stderr and "--out" in done.stderr
