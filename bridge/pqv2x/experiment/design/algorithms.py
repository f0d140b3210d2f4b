"""Which signature algorithms are worth a run. Their sizes and costs decide."""

from collections.abc import Callable, Sequence

from pqv2x.analysis.design import Discarded, Reason
from pqv2x.crypto import Algorithm
from pqv2x.crypto.catalogue import ALGORITHMS, signatures_in_the_running
from pqv2x.errors import InputError
from pqv2x.experiment.plan import Job
from pqv2x.its import FRAME_BYTES

# Neither a CAM nor a BSM comes more often than this, so slower signing would lower their rate.
_MESSAGE_INTERVAL_S = 0.1
_MOST_KEY_FRAMES = 2


class Shortlist:
    """The algorithms for a message's signature, and for the CA's."""

    def __init__(self, job: Job, standard_only: bool) -> None:
        """`job` gives the device, and the plugins whose algorithms may be used."""
        self.discarded: list[Discarded] = []
        self._profile = job.profile
        allowed = [
            each
            for each in signatures_in_the_running()
            if job.plugins.covers(ALGORITHMS.find(each.name).module)
        ]
        allowed = self._kept(allowed, Reason.NO_TIMES, self._is_priced)
        if standard_only:
            allowed = self._kept(allowed, Reason.NOT_STANDARD, lambda each: each.is_standard)
        allowed.sort(key=self._burden)
        # A CA's key is installed and it signs offline, so only its signature's length counts.
        by_length = sorted(allowed, key=lambda it: (it.output_bytes, self._cost_s(it, "verify")))
        self.for_ca = _names([by_length[0], next(each for each in by_length if each.is_standard)])
        allowed = self._kept(allowed, Reason.TOO_LARGE, _fits)
        allowed = self._kept(allowed, Reason.TOO_SLOW, self._signs_in_time)
        self.for_messages = _names(
            self._kept(allowed, Reason.BEATEN, lambda each: not self._is_beaten(each, allowed))
        )

    def _kept(
        self, algorithms: list[Algorithm], reason: Reason, passes: Callable[[Algorithm], bool]
    ) -> list[Algorithm]:
        """If none passes, as on a very slow device, the rule cannot choose, and all stay."""
        kept = list(filter(passes, algorithms)) or algorithms
        self.discarded += [Discarded(each.name, reason) for each in algorithms if each not in kept]
        return kept

    def _is_priced(self, algorithm: Algorithm) -> bool:
        try:
            for operation in ("sign", "verify"):
                self._cost_s(algorithm, operation)
        except InputError:
            return False
        return True

    def _cost_s(self, algorithm: Algorithm, operation: str) -> float:
        return self._profile.cost(algorithm.name, operation).mean_s

    def _signs_in_time(self, algorithm: Algorithm) -> bool:
        return self._cost_s(algorithm, "sign") < _MESSAGE_INTERVAL_S

    def _burden(self, algorithm: Algorithm) -> tuple[float, ...]:
        """What it adds to every message, to one with a certificate, and to a receiver's work."""
        signature_bytes, key_bytes = algorithm.output_bytes, algorithm.public_key_bytes
        return signature_bytes, signature_bytes + key_bytes, self._cost_s(algorithm, "verify")

    def _is_beaten(self, algorithm: Algorithm, rivals: Sequence[Algorithm]) -> bool:
        """A standard algorithm is beaten only by another, as it is the smaller change."""
        own = self._burden(algorithm)
        others = (self._burden(r) for r in rivals if r.is_standard or not algorithm.is_standard)
        return any(
            other != own and all(a <= b for a, b in zip(other, own, strict=True))
            for other in others
        )


def _fits(algorithm: Algorithm) -> bool:
    key_fits = algorithm.public_key_bytes <= _MOST_KEY_FRAMES * FRAME_BYTES
    return key_fits and algorithm.output_bytes < FRAME_BYTES


def _names(algorithms: Sequence[Algorithm]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.name for each in algorithms))
