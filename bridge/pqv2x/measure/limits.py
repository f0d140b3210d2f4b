"""Finds what limited a run, so that nobody reads its figures without knowing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pqv2x.capture.pattern import Pattern
from pqv2x.measure.notices import Notice, notice
from pqv2x.seam import Stations
from pqv2x.settings import Accident, RunSettings
from pqv2x.tables import Summary
from pqv2x.units import to_seconds

if TYPE_CHECKING:
    from pqv2x.station.host import FleetHost

_NAMED_RSUS = 3


def limits(host: FleetHost, summary: Summary, missed: Sequence[Accident]) -> Iterator[Notice]:
    metrics, attack = host.metrics, host.settings.attack
    if not summary["vehicles"]:
        yield notice("no-vehicles")
    elif summary["pdr"] is None:
        yield notice("no-receivers")
    if attack.kind != "none" and not attack.stations and not metrics.forgeries_received:
        yield notice("attacking-vehicles-unheard")
    if capture := host.settings.protocol.capture:
        for omission, count in Pattern.of(capture).left_out.items():
            yield notice(f"capture-{omission}", count=count)
    if metrics.oversized:
        size_bytes, airtime_ns = metrics.oversized
        yield notice("message-too-long", bytes=size_bytes, airtime=to_seconds(airtime_ns))
    for limit, count in sorted((+host.link.over_limit).items()):
        yield notice("messages-split", count=count, limit=limit)
    for outcome, count in sorted(metrics.unsent.items()):
        yield notice("messages-unsent", count=count, reason=outcome)
    if drops := host.cpus.queues.drops:
        yield notice("checks-dropped", count=drops)
    for name, caution in sorted(host.meter.cautions.items()):
        yield notice("algorithm-doubted", algorithm=name, caution=caution)
    for name, source in sorted(host.meter.paper_only.items()):
        yield notice("algorithm-modelled", algorithm=name, source=source.rstrip("."))
    if not host.cpus.is_ideal:
        for scheme, step in host.schemes.free_steps():
            yield notice("step-uncharged", scheme=scheme, step=step)
        if work := host.meter.unclaimed:
            yield notice("operation-uncharged", algorithm=work.algorithm, operation=work.name)
    for accident in missed:
        if accident.vehicle:
            yield notice("accident-vehicle-missed", time=accident.time, vehicle=accident.vehicle)
        else:
            yield notice("accident-missed", time=accident.time)


class CoverageCheck:
    """Whether each RSU and fixed attacker took any part in a run.

    Fixed stations have the lowest numbers: the RSUs, and then the attackers.
    """

    def __init__(self, settings: RunSettings) -> None:
        self.fixed = settings.fixed_stations
        self._rsus = len(settings.rsu or ())
        self._reached_nobody = set(range(len(self.fixed)))
        self._heard_no_vehicle = set(range(self._rsus))
        self._attackers_drive = settings.attack.share > 0
        self._sent: set[int] = set()

    def arrived(self, sender: int, receivers: Stations) -> None:
        first_vehicle = len(self.fixed)
        if sender < first_vehicle:
            self._sent.add(sender)
            # An RSU must reach a vehicle. An attacker may also aim at an RSU.
            if len(receivers) and (sender >= self._rsus or receivers.max() >= first_vehicle):
                self._reached_nobody.discard(sender)
        elif self._heard_no_vehicle:
            self._heard_no_vehicle.difference_update(receivers[receivers < self._rsus].tolist())

    def notices(self) -> Iterator[Notice]:
        rsus = sorted(number for number in self._reached_nobody if number < self._rsus)
        # An RSU that has nothing to send still takes part if it hears a vehicle.
        unheard_rsus = [n for n in rsus if n in self._sent or n in self._heard_no_vehicle]
        for number in unheard_rsus[:_NAMED_RSUS]:
            yield notice("rsu-unheard", **self._place(number))
        if more := unheard_rsus[_NAMED_RSUS:]:
            yield notice("more-rsus-unheard", count=len(more))
        attackers = set(range(self._rsus, len(self.fixed)))
        if unheard := attackers & self._reached_nobody:
            first = min(unheard)
            code = "attacker-unheard" if first in self._sent else "attacker-silent"
            none_heard = unheard == attackers and not self._attackers_drive
            yield notice(
                code, **self._place(first), untested="attack" if none_heard else "attacker"
            )

    def _place(self, number: int) -> dict[str, int]:
        _, x_m, y_m = self.fixed[number]
        return {"x": round(x_m), "y": round(y_m)}
