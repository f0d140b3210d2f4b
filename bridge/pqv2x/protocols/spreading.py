"""What the protocols share that spread something of a CA's among vehicles."""

import math
from collections.abc import Mapping

from pqv2x.crypto import Meter
from pqv2x.errors import InputError
from pqv2x.security import Scheme
from pqv2x.security.scheme_set import SchemeSet
from pqv2x.settings import RunSettings
from pqv2x.units import to_seconds


def scheme_with_ca(settings: RunSettings) -> Scheme:
    """The run's scheme, with modelled keys. Raises InputError if no CA signs its certificates."""
    scheme = SchemeSet(settings.security, settings.seed, Meter(True, settings.plugin)).all[0]
    if not (scheme.uses_certificates and any(key.algorithm for key in scheme.authority.values())):
        raise InputError(
            f"protocol.name={settings.protocol.name} needs a scheme whose CA signs certificates, "
            f"such as ecdsa, not {scheme.name}."
        )
    return scheme


def wait_s(since_ns: Mapping[int, int], got_ns: Mapping[int, int], share: float) -> float | None:
    """The time within which that share of them got it. None if too few ever did."""
    waits_ns = sorted(got_ns[each] - since_ns[each] for each in since_ns if each in got_ns)
    rank = math.ceil(share * len(since_ns))
    return to_seconds(waits_ns[rank - 1]) if 0 < rank <= len(waits_ns) else None
