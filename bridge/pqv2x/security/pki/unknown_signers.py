"""Which receivers have already met a signer that they know only by its digest.

Under ETSI TS 103 097 a station sends its certificate when it hears a new one, even if it cannot yet
verify it. So it must remember the digest, or each further message would be new again.
"""

from pqv2x.seam import Stations


class UnknownSigners:
    def __init__(self) -> None:
        # By digest: when it was last heard, and who has heard it.
        self._heard: dict[bytes, tuple[int, set[int]]] = {}

    def new_to(self, digest: bytes, receivers: Stations, now_ns: int) -> set[int]:
        """Those of `receivers` that hear the digest for the first time."""
        _, before = self._heard.get(digest, (0, set[int]()))
        first = set(receivers.tolist()) - before
        before |= first
        self._heard[digest] = (now_ns, before)
        return first

    def forget_silent(self, since_ns: int) -> None:
        self._heard = {d: heard for d, heard in self._heard.items() if heard[0] >= since_ns}
