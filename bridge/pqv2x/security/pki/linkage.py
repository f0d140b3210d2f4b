"""Linkage values (IEEE 1609.2, 5.1.3.4), by which one entry revokes all of a US vehicle's tickets.

Two linkage authorities each hold a seed for the vehicle, and hash it on each week. A ticket's value
comes from both seeds and its index in the week. So the seeds of one week unlock no earlier one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pqv2x.crypto.hashes import sha256

SEED_BYTES = AES_BLOCK_BYTES = 16
VALUE_BYTES = 9
TICKETS_A_WEEK = 20  # CAMP's SCMS, at second hand
MAX_TICKETS_A_WEEK = 255  # a CRL's `jmax` is one byte
WEEK_S = 7 * 24 * 3600
# Weeks count from 2015-01-06 09:00 UTC, which is this many seconds after 2004.
FIRST_WEEK_S = 347_619_603


def week_of(time32_s: int) -> int:
    return (time32_s - FIRST_WEEK_S) // WEEK_S


def window_of(time32_s: int, lifetime_s: int) -> int:
    """Our index for tickets that last one window each: the window's number within the week.

    Such tickets are too many for `jmax`. But only one is valid at a time, and its start says
    which, so a receiver derives one value for each entry and window.
    """
    return (time32_s - FIRST_WEEK_S) % WEEK_S // lifetime_s


class LinkageSeed(NamedTuple):
    """One authority's, for one vehicle and week."""

    authority_id: bytes
    seed: bytes

    def after(self, weeks: int) -> "LinkageSeed":
        seed = self.seed
        for _ in range(weeks):
            seed = sha256(self.authority_id + seed + bytes(14))[:SEED_BYTES]
        return LinkageSeed(self.authority_id, seed)


def linkage_values(vehicles: Sequence[Sequence[LinkageSeed]], indices: range) -> list[bytes]:
    """For each vehicle in turn, the value of each of its tickets. A vehicle has two seeds."""
    # It is slow to import, and only a run that revokes needs it.
    from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

    seeds = [seed for vehicle in vehicles for seed in vehicle]
    inputs = {
        name: b"".join(name + index.to_bytes(4) + bytes(10) for index in indices)
        for name in {seed.authority_id for seed in seeds}
    }
    plain = b"".join(inputs[seed.authority_id] for seed in seeds)
    encrypted = b"".join(
        Cipher(algorithms.AES128(seed), modes.ECB()).encryptor().update(inputs[name])
        for name, seed in seeds
    )
    # Each authority's share is AES(seed, input) XOR input, and a value is the XOR of both shares.
    shares = np.frombuffer(encrypted, np.uint8) ^ np.frombuffer(plain, np.uint8)
    shares = shares.reshape(len(vehicles), 2, len(indices), AES_BLOCK_BYTES)[..., :VALUE_BYTES]
    values = (shares[:, 0] ^ shares[:, 1]).tobytes()
    return [values[at : at + VALUE_BYTES] for at in range(0, len(values), VALUE_BYTES)]
