"""Simulated attackers. These names are what a plugin needs to add one."""

from pqv2x.attacks.base import Attacker, AttackHost, Heard
from pqv2x.attacks.forger import Posing
from pqv2x.errors import InputError
from pqv2x.plugins import Registry

__all__ = ["AttackHost", "Attacker", "Heard", "Posing", "register_attacker"]

_KINDS = (
    *("forge", "replay", "flood", "quantum", "mint"),
    *("timing", "poison", "insider", "impostor", "combined"),
)
_BUILT_IN = dict.fromkeys(_KINDS, "pqv2x.attacks.built_in")
ATTACKERS = Registry[type[Attacker]]("attacker", "attack.kind", _BUILT_IN)


def register_attacker(attacker: type[Attacker]) -> type[Attacker]:
    """A class decorator that makes `attacker.name` a value of `attack.kind`."""
    if attacker.name == "none":
        raise InputError("attack.kind=none means no attacker. Give yours another name.")
    ATTACKERS.add(attacker.name, attacker, attacker.__module__)
    return attacker
