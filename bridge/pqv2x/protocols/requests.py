"""Asking for unknown certificates inside CAMs, and answering."""

from collections import defaultdict

from pqv2x.protocols.messenger import Messenger
from pqv2x.security.reception import Status
from pqv2x.security.verifier import Verdicts

REQUEST_BYTES = 3  # the end of a digest
MAX_REQUESTS = 8
_MAX_WANTED = 256  # an RSU sends no CAMs, so its list is never taken
_STARTS = tuple(range(1, 1 + MAX_REQUESTS * REQUEST_BYTES, REQUEST_BYTES))  # after the count
_UNKNOWN = Status.NO_CERTIFICATE.value


class CertificateRequests:
    def __init__(self, messenger: Messenger) -> None:
        self._messenger = messenger
        self._settings = messenger.suite.settings
        self._wanted: defaultdict[int, dict[bytes, None]] = defaultdict(dict)
        self._owners: dict[bytes, int] = {}
        self._own_ends: dict[int, bytes] = {}

    def left(self, station: int) -> None:
        self._wanted.pop(station, None)
        self._owners.pop(self._own_ends.pop(station, b""), None)

    def take(self, station: int, room_bytes: int) -> bytes:
        """A count, then the requests for the station's next CAM."""
        wanted = self._wanted.pop(station, None)
        if not wanted:
            return b"\0"
        knows = self._messenger.verifier.directory.knows
        ends = [digest[-REQUEST_BYTES:] for digest in wanted if not knows(station, digest)]
        del ends[min(MAX_REQUESTS, (room_bytes - 1) // REQUEST_BYTES) :]
        return bytes([len(ends)]) + b"".join(ends)

    def sent(self, station: int) -> None:
        """Listen for requests for the certificate that the station has just used."""
        signer = self._messenger.signer(station)
        if signer is None:
            return
        end = signer.identity.certificate.hash[-REQUEST_BYTES:]
        before = self._own_ends.get(station, b"")
        if end != before:
            self._owners.pop(before, None)
            self._owners[end], self._own_ends[station] = station, end

    def hear(self, requests: bytes, verdicts: Verdicts) -> None:
        if verdicts.newcomers is not None:
            for station in verdicts.newcomers.tolist():
                self._answer(station)
        if not self._settings.certificate_requests or verdicts.message is None:
            return
        checks = verdicts.checks
        if digest := verdicts.message.digest:
            for station in checks.stations_with(_UNKNOWN):
                wanted = self._wanted[station]
                if len(wanted) < _MAX_WANTED:
                    wanted[digest] = None
        # Requests in unverified messages count too, or two strangers would wait for each other.
        if requests and requests[0]:
            for start in _STARTS[: requests[0]]:
                owner = self._owners.get(requests[start : start + REQUEST_BYTES])
                if owner is not None and checks.includes(owner):
                    self._answer(owner)

    def _answer(self, station: int) -> None:
        if signer := self._messenger.signer(station):
            signer.want_certificate()
