"""The messages of a user's capture, and names for their types. rust/its does the parsing."""

from collections.abc import Iterator
from pathlib import Path

from pqv2x import its
from pqv2x._native import CapturedMessage, CaptureFile
from pqv2x.errors import InputError

MAX_FILE_BYTES = 2**30
MAX_SENDERS = 50_000

_TYPES = {
    (its.GEONETWORKING, None): "beacon or other GeoNetworking",
    (its.GEONETWORKING, its.CAM_PORT): "CAM",
    (its.GEONETWORKING, its.DENM_PORT): "DENM",
    (its.GEONETWORKING, 2003): "MAPEM",
    (its.GEONETWORKING, 2004): "SPATEM",
    (its.GEONETWORKING, 2006): "IVIM",
    (its.GEONETWORKING, 2007): "SREM",
    (its.GEONETWORKING, 2008): "SSEM",
    (its.GEONETWORKING, 2009): "CPM",
    (its.GEONETWORKING, its.OWN_PORT): "pqv2x's own",
    (its.WSMP, its.BSM_PSID): "BSM",
    (its.WSMP, its.OWN_PSID): "pqv2x's own",
}


class Capture:
    """Each iteration streams the file anew. `file` has the counts of the latest."""

    file: CaptureFile

    def __init__(self, path: Path) -> None:
        self.path = path

    def __iter__(self) -> Iterator[CapturedMessage]:
        path = self.path
        if path.exists() and not path.is_file():
            raise InputError(f"The capture {path} is not a regular file.")
        try:
            self.file = file = CaptureFile(path, MAX_FILE_BYTES)
        except OSError as error:
            raise InputError(f"Cannot read the capture {path}: {error}.") from error
        except OverflowError:
            raise self.over_limit("1 GiB, unpacked") from None
        except ValueError as error:
            raise InputError(f"The capture {path} {error}.") from error
        for message in iter(file.read, None):
            if file.streams > MAX_SENDERS:
                raise self.over_limit(f"{MAX_SENDERS:,} senders, each once for each type it sends")
            yield message

    def over_limit(self, limit: str) -> InputError:
        return InputError(
            f"The capture {self.path} is over the limit of {limit}. "
            "Wireshark's editcap can split it."
        )


def message_type(message: CapturedMessage) -> str:
    service = message.packet.service
    kind = "PSID" if message.ethertype == its.WSMP else "BTP port"
    return _TYPES.get((message.ethertype, service)) or f"{kind} {service}"
