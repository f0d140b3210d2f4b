"""What the back end remembers of the vehicles that it may have to revoke."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random

from pqv2x import its
from pqv2x.security.pki import crl
from pqv2x.security.pki.linkage import (
    SEED_BYTES,
    TICKETS_A_WEEK,
    WEEK_S,
    LinkageSeed,
    linkage_values,
    week_of,
    window_of,
)
from pqv2x.security.pki.tickets import TicketAuthority
from pqv2x.security.scheme import Identity, Scheme

_FIRST_WEEK = week_of(crl.time32(0))


@dataclass
class _Vehicle:
    rng: Random
    seeds: list[LinkageSeed]  # of the run's first week
    index: int  # of the one ticket of each week's batch that it uses
    tickets: list[Identity] = field(default_factory=list)

    def seeds_of(self, time32_s: int) -> list[LinkageSeed]:
        return [seed.after(week_of(time32_s) - _FIRST_WEEK) for seed in self.seeds]

    def linkage_value(self, start_s: int, lifetime_s: int) -> bytes:
        index = window_of(start_s, lifetime_s) if lifetime_s < WEEK_S else self.index
        return linkage_values([self.seeds_of(start_s)], range(index, index + 1))[0]


class Registrar:
    """It enrols such vehicles under the scheme, and writes the list that revokes them all."""

    def __init__(self, scheme: Scheme, rng_of: Callable[[int], Random]) -> None:
        self._scheme, self._rng_of = scheme, rng_of
        self.vehicles: dict[int, _Vehicle] = {}

    def identity(self, station: int, clock_ns: int) -> Identity:
        """The vehicle's ticket for that time. Those for later times must be asked for in order."""
        if (vehicle := self.vehicles.get(station)) is None:
            rng = self._rng_of(station)
            seeds = [LinkageSeed(name, rng.randbytes(SEED_BYTES)) for name in crl.AUTHORITY_IDS]
            vehicle = self.vehicles[station] = _Vehicle(rng, seeds, rng.randrange(TICKETS_A_WEEK))
        for identity in vehicle.tickets:
            if identity.expires_ns is None or clock_ns < identity.expires_ns:
                return identity
        scheme, authority = self._scheme, self._scheme.pki
        if isinstance(authority, TicketAuthority):
            scheme.pki = replace(authority, linkage_value=vehicle.linkage_value)
        identity, _ = scheme.meter.measure(scheme.enrol, clock_ns, vehicle.rng)
        scheme.pki = authority
        vehicle.tickets.append(identity)
        return identity

    def revocation_list(self, entries: int, clock_ns: int, until_ns: int, rng: Random) -> bytes:
        """Random entries, which stand for vehicles elsewhere, bring it up to `entries`.

        Without linkage values it must name each ticket that a vehicle has for use until `until_ns`.
        """
        authority, profile = self._scheme.pki, self._scheme.security_profile
        if isinstance(authority, TicketAuthority) and its.BSM_PSID in authority.permissions:
            now_s = crl.time32(clock_ns)
            listed = [crl.linked_entry(each.seeds_of(now_s)) for each in self.vehicles.values()]
            listed += [b"\0" + rng.randbytes(2 * SEED_BYTES) for _ in range(entries - len(listed))]
            has_windows = profile and profile.lifetime_s and profile.lifetime_s < WEEK_S
            jmax = crl.BY_WINDOW if has_windows else TICKETS_A_WEEK
            return crl.encode_linked(sorted(listed), jmax, clock_ns)
        listed = []
        for station in self.vehicles:
            at_ns: int | None = clock_ns
            while at_ns is not None and at_ns <= until_ns:
                identity = self.identity(station, at_ns)
                listed.append(crl.hashed_entry(identity.certificate))
                at_ns = identity.expires_ns
        random_bytes = crl.HASHED_ENTRY_BYTES - 1
        listed += [b"\0" + rng.randbytes(random_bytes) for _ in range(entries - len(listed))]
        return crl.encode_hashed(sorted(listed), clock_ns)
