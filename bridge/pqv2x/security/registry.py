"""Schemes and policies by name."""

from pqv2x.errors import InputError, unknown_choice
from pqv2x.plugins import PluginValues, Registry, options_of
from pqv2x.security import adaptive
from pqv2x.security.adaptive import Policy
from pqv2x.security.scheme import Label, Scheme

_MODULES = {
    "none": "uncertified",
    "raw": "uncertified",
    "ecdsa": "signed",
    "ecdsa-brainpool": "signed",
    "pqc": "signed",
    "hybrid": "hybrid",
    "partially-hybrid": "hybrid",
    "zks": "zks",
    "zks-bound": "zks_bound",
    "tesla": "tesla",
    "anchor": "anchor",
    "anchor-hybrid": "anchor",
}
_BUILT_IN = {name: f"pqv2x.security.schemes.{module}" for name, module in _MODULES.items()}
SCHEMES = Registry[type[Scheme]]("scheme", "security.scheme", _BUILT_IN)
POLICIES = Registry[Policy]("policy", "security.policy", {"threshold": "pqv2x.security.threshold"})
_ADAPTIVE_LABEL = Label(
    "as strong as its floor",
    "Receivers accept every scheme from `security.floor` up, so an attacker picks the floor.",
)


def register_scheme(scheme: type[Scheme]) -> type[Scheme]:
    """A class decorator that makes `scheme.name` a value of `security.scheme`."""
    if scheme.name == adaptive.ADAPTIVE:
        raise InputError(f"{scheme.name!r} is a built-in scheme. Give yours another name.")
    if scheme.quantum_safe and getattr(scheme, "confirms_late", False):
        raise InputError(f"{scheme.name!r} confirms late, so it is not `quantum_safe` at once.")
    SCHEMES.add(scheme.name, scheme, scheme.__module__)
    return scheme


def register_policy(policy: Policy) -> Policy:
    """A function decorator that makes the function's name a value of `security.policy`."""
    POLICIES.add(policy.__name__, policy, policy.__module__)
    return policy


def scheme_names() -> list[str]:
    return [*SCHEMES.names(), adaptive.ADAPTIVE]


def scheme_type(name: str) -> type[Scheme]:
    if name not in _BUILT_IN and name not in scheme_names():
        raise unknown_choice("security.scheme", name, scheme_names())
    return SCHEMES.find(name).code


def scheme_label(name: str) -> Label:
    return _ADAPTIVE_LABEL if name == adaptive.ADAPTIVE else scheme_type(name).label


def policy(name: str, values: PluginValues | None = None) -> Policy:
    """As a function of the observation alone."""
    choose = POLICIES.find(name).code
    options = options_of(choose, name, values or {})
    return choose if options is None else lambda seen: choose(seen, options)
