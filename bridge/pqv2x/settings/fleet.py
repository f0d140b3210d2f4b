"""The classes of vehicle in a run, from `[[fleet]]` or else from `security.pqc_share`."""

import math
from collections.abc import Sequence

from pydantic import Field

from pqv2x.settings.section import Section
from pqv2x.settings.stations import SecuritySettings

LEGACY_SCHEME = "ecdsa"
MAX_CLASSES = 8  # as in the native module's classes.rs
CERTIFICATE_KEYS = ("certificate_interval", "certificate_spacing", "certificate_on_new_neighbour")
"""The keys of `security` for which a class can have its own value."""

_SHARE_DIGITS = 9


class VehicleClass(Section):
    name: str | None = Field(None, max_length=60)
    """What results call the class. Without a value, its scheme."""
    share: float | None = Field(None, ge=0, le=1)
    """Its share of the vehicles. One class may go without, and takes the rest."""
    scheme: str | None = None
    """What it sends. Without a value, `security.scheme`."""
    device: str | None = None
    """What its operations cost. Without a value, `device.profile`."""
    legacy: bool | None = None
    """It has no post-quantum code. Without a value, true of `ecdsa` beside any other scheme."""
    certificate_interval: float | None = Field(None, ge=0, le=3600)
    """Its own `security.certificate_interval`."""
    certificate_spacing: int | None = Field(None, ge=1, le=100)
    """Its own `security.certificate_spacing`."""
    certificate_on_new_neighbour: bool | None = None
    """Its own `security.certificate_on_new_neighbour`."""

    def rules(self, security: SecuritySettings) -> SecuritySettings:
        """The run's settings, with this class's own rules for sending its certificate."""
        own = self.model_dump(include=set(CERTIFICATE_KEYS), exclude_none=True)
        return security.model_copy(update=own)


Classes = Sequence[VehicleClass]


def completed(given: Classes, scheme: str, device: str) -> tuple[VehicleClass, ...]:
    """Each class with its name, share, scheme, device and `legacy`. Raises ValueError."""
    schemes = [each.scheme or scheme for each in given]
    is_mixed = set(schemes) != {LEGACY_SCHEME}
    classes = []
    for number, (each, own, share) in enumerate(zip(given, schemes, _shares(given), strict=True)):
        name = each.name or (own if schemes.count(own) == 1 else f"{own} {number}")
        legacy = (is_mixed and own == LEGACY_SCHEME) if each.legacy is None else each.legacy
        if legacy and own != LEGACY_SCHEME:
            raise ValueError(f"The fleet's class {name!r} is legacy, so it cannot send {own}")
        filled = {"name": name, "share": share, "scheme": own, "legacy": legacy}
        classes.append(each.model_copy(update=filled | {"device": each.device or device}))
    names = [each.name for each in classes]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"Two classes of the fleet are named {repeated[0]!r}")
    if all(each.legacy for each in classes):
        raise ValueError("Every class of the fleet is legacy. Leave `legacy` out")
    return tuple(classes)


def _shares(given: Classes) -> list[float]:
    known = [each.share for each in given if each.share is not None]
    rest = round(1 - math.fsum(known), _SHARE_DIGITS)
    if len(known) < len(given) - 1:
        raise ValueError("Only one class of the fleet may go without a `share`")
    if rest < 0 or (rest and len(known) == len(given)):
        raise ValueError(
            f"The fleet's shares add up to {1 - rest:.9g}, not 1. A class that has no `share` "
            "takes the rest"
        )
    return [rest if each.share is None else each.share for each in given]


def leading(classes: Classes) -> VehicleClass:
    """The first class that has left ECDSA, or else could. Roadside units belong to it."""
    return min(classes, key=lambda each: (bool(each.legacy), each.scheme == LEGACY_SCHEME))


def pqc_share(classes: Classes) -> float:
    return round(1 - math.fsum(each.share or 0 for each in classes if each.legacy), _SHARE_DIGITS)


def two_classes(security: SecuritySettings, device: str) -> tuple[VehicleClass, ...]:
    """The fleet that `security.pqc_share` stands for. At a share of 1 it has only the first."""
    share = security.pqc_share
    new = VehicleClass(name="pqc", share=share, scheme=security.scheme, device=device, legacy=False)
    old = {"name": "legacy", "share": 1 - share, "scheme": LEGACY_SCHEME, "legacy": True}
    return (new, new.model_copy(update=old)) if share < 1 else (new,)
