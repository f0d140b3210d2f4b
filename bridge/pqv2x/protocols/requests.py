"""Asking for unknown certificates inside CAMs, and answering."""

from itertools import islice

from pqv2x.protocols.messenger import Messenger
from pqv2x.seam import Stations
from pqv2x.security.reception import Status
from pqv2x.security.verifier import Verdicts

REQUEST_BYTES = 3  # the end of a digest
MAX_REQUESTS = 8
_MAX_WANTED = 256  # an RSU sends no CAMs, so its list is never taken
_UNKNOWN = Status.NO_CERTIFICATE.value


class CertificateRequests:
    def __init__(self, messenger: Messenger) -> None:
        self._messenger = messenger
        self._settings = messenger.suite.settings
        self._wanted: dict[int, dict[bytes, None]] = {}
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
        unknown = (digest[-REQUEST_BYTES:] for digest in wanted if not knows(station, digest))
        ends = list(islice(unknown, min(MAX_REQUESTS, (room_bytes - 1) // REQUEST_BYTES)))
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

    def hear(self, requests: bytes, verdicts: Verdicts, receivers: Stations) -> None:
        if verdicts.newcomers is not None:
            for station in verdicts.newcomers.tolist():
                self._answer(station)
        if not self._settings.certificate_requests or verdicts.message is None:
            return
        if _UNKNOWN in verdicts.checks and (digest := verdicts.message.digest):
            for station in verdicts.checks.select(receivers, _UNKNOWN).tolist():
                wanted = self._wanted.setdefault(station, {})
                if len(wanted) < _MAX_WANTED:
                    wanted[digest] = None
        # Requests in unverified messages count too, or two strangers would wait for each other.
        if count := min(requests[0], MAX_REQUESTS) if requests else 0:
            hearers = set(receivers.tolist())
            for start in range(1, 1 + count * REQUEST_BYTES, REQUEST_BYTES):
                owner = self._owners.get(requests[start : start + REQUEST_BYTES])
                if owner is not None and owner in hearers:
                    self._answer(owner)

    def _answer(self, station: int) -> None:
        if signer := self._messenger.signer(station):
            signer.want_certificate()
