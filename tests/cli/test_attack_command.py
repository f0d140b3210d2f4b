"""`pqv2x attack`, on a short road with modelled signatures."""

import subprocess
import sys
from typing import get_args

import pytest
from pqv2x.errors import InputError
from pqv2x.experiment.attack import plan_attacks
from pqv2x.experiment.matrix import from_assignments
from pqv2x.settings.stations import AttackSettings
from sweep_support import pqv2x_command

SMALL = ["security.backend=modelled", "traffic.vehicles=4", "traffic.length=300", "duration=2"]
SMALL += ["verdict.warmup=0.5", "attack.rate=10", "radio.preset=etsi"]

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

OPAQUE = """
from pqv2x.security import Label, MessageType, SecurityProfile, StatefulScheme, register_scheme

@register_scheme
class Opaque(StatefulScheme):
    name = "opaque"
    label = Label("classical", "It has state and a control message, and no hook for attackers.")
    control_types = (MessageType("hint", secured=False, auxiliary=True),)

    def set_up(self, rng):
        ecdsa = self.meter.signature("ECDSA-P256")
        return self.use_profile(SecurityProfile(ecdsa, ecdsa), rng)
"""
KINDS = get_args(AttackSettings.model_fields["kind"].annotation)[0]


def attack(*arguments):
    sets = [part for each in SMALL for part in ("--set", each)]
    command = [sys.executable, "-m", "pqv2x", "attack", *arguments, *sets, "--jobs", "1"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    rows = {line.split("  ")[0]: line for line in done.stdout.splitlines()}
    return done.returncode, rows, " ".join(done.stdout.split())


def test_stride_passes_and_is_forged_only_where_it_claims_nothing():
    status, rows, text = attack("stride")
    assert (status, "PASSED" in text, "not tested" in text.lower()) == (0, True, False)
    forged = {name for name, row in rows.items() if " forged " in row}
    assert forged == {"insider", "backdate, quantum, clocks 1000 ms slow"}
    assert "within the bound" in rows["false-position, quantum"]
    assert "0 of 4 linked" in rows["link"]


def test_a_scheme_that_claims_more_than_it_has_fails_and_so_does_an_idle_attacker(tmp_path):
    (tmp_path / "boaster.py").write_text(BOASTER)
    status, rows, text = attack("boaster", "--plugin", str(tmp_path / "boaster.py"))
    assert status == 1
    assert "CONTRADICTED" in rows["forge, quantum"]
    assert " blocked " in rows["forge"]
    assert "NOT TESTED" in rows["mute"]
    assert "keys are classical, so a quantum attacker forges" in text


def test_a_scheme_that_attackers_cannot_read_is_not_passed(tmp_path):
    (tmp_path / "opaque.py").write_text(OPAQUE)
    status, rows, text = attack("opaque", "--plugin", str(tmp_path / "opaque.py"))
    assert (status, "PASSED" in text, "NOT TESTED in full" in text) == (1, False, True)
    assert all("NOT TESTED" in rows[name] for name in ("forge", "poison", "rewind", "harvest"))
    assert all(hook in text for hook in ("forge_from", "falsify", "false_control"))
    assert " blocked " in rows["mint"]


def test_it_runs_under_both_deployments_and_across_a_change_of_pseudonym():
    runs = [job.settings for job in plan_attacks("ecdsa", {}, ()).jobs]
    assert {(run.security.encoding, run.protocol.rate) for run in runs} == {
        ("etsi", "etsi"),
        ("wave", 10),
    }
    assert all(run.security.pseudonym_change == run.duration / 2 for run in runs)
    assert {run.attack.kind for run in runs} == set(get_args(KINDS)) - {
        "none",
        "quantum",
        "false-crl",
    }


def test_the_command_chooses_the_attacks():
    with pytest.raises(InputError, match=r"sets attack\.kind itself"):
        plan_attacks("ecdsa", from_assignments(["attack.kind=flood"]), ())
    with pytest.raises(InputError, match="anchor"):
        plan_attacks("ancor", {}, ())


def test_a_failure_names_no_file_that_is_gone(tmp_path):
    (tmp_path / "broken.py").write_text(BOASTER.replace("act(self): pass", "act(self): 1 / 0"))
    sets = [part for each in (*SMALL, "duration=0.8") for part in ("--set", each)]
    done = pqv2x_command("attack", "ecdsa", "--plugin", tmp_path / "broken.py", *sets, "--jobs", 1)
    assert done.returncode == 1 and "ZeroDivisionError" in done.stderr
    assert "manifest.json" not in done.stderr and "--out" in done.stderr
