"""Schemes and policies by name."""

from pqv2x.errors import InputError
from pqv2x.plugins import PluginValues, Registry, options_of
from pqv2x.security import adaptive
from pqv2x.security.adaptive import Policy
from pqv2x.security.scheme import Label, Scheme

_MODULES = {
    "uncertified": ("none", "raw"),
    "signed": ("ecdsa", "ecdsa-brainpool", "pqc", "hybrid", "partially-hybrid", "chasm"),
    "zks": ("zks", "zks-bound"),
    "tesla": ("tesla",),
    "anchor": ("anchor", "anchor-hybrid"),
    "stride": ("stride", "stride-hybrid"),
}
_BUILT_IN = {name: f"pqv2x.security.schemes.{m}" for m, names in _MODULES.items() for name in names}
SCHEMES = Registry[type[Scheme]]("scheme", "security.scheme", _BUILT_IN, adaptive.ADAPTIVE)
POLICIES = Registry[Policy]("policy", "security.policy", {"threshold": "pqv2x.security.threshold"})
_ADAPTIVE_LABEL = Label(
    "as strong as its floor",
    "Receivers accept every scheme from `security.floor` up, so an attacker picks the floor.",
)


def register_scheme(scheme: type[Scheme]) -> type[Scheme]:
    """A class decorator that makes `scheme.name` a value of `security.scheme`."""
    if not isinstance(getattr(scheme, "label", None), Label):
        raise InputError(f"The scheme {scheme.__name__} needs a `label` that is a Label.")
    if scheme.quantum_safe and getattr(scheme, "confirms_late", False):
        raise InputError(f"{scheme.name!r} confirms late, so it is not `quantum_safe` at once.")
    return SCHEMES.register(scheme)


def register_policy(policy: Policy) -> Policy:
    """A function decorator that makes the function's name a value of `security.policy`."""
    POLICIES.add(policy.__name__, policy, policy.__module__)
    return policy


def scheme_names() -> list[str]:
    return [*SCHEMES.names(), adaptive.ADAPTIVE]


def scheme_type(name: str) -> type[Scheme]:
    return SCHEMES.find(name).code


def scheme_label(name: str) -> Label:
    return _ADAPTIVE_LABEL if name == adaptive.ADAPTIVE else scheme_type(name).label


def policy(name: str, values: PluginValues | None = None) -> Policy:
    """As a function of the observation alone."""
    choose = POLICIES.find(name).code
    options = options_of(choose, name, values or {})
    return choose if options is None else lambda seen: choose(seen, options)
