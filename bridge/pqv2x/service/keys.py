"""CURVE keys: one pair for the service, and one that its clients share."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import zmq

from pqv2x.errors import InputError

KEYS_VARIABLE = "PQV2X_SERVICE_KEYS"  # names a client's key file
SERVICE_FILE = "service.keys"
CLIENT_FILE = "client.keys"
_HEADER = ["pqv2x-keys", "1"]
_KEY_CHARACTERS = 40


class Keys(NamedTuple):
    """One side's key pair and the other side's public key, each in Z85."""

    public: str
    secret: str
    peer: str


def service_keys(folder: Path) -> Keys:
    """The service's keys in `folder`. Both files are made if the service's is missing."""
    if not (folder / SERVICE_FILE).exists():
        service, client = ([key.decode() for key in zmq.curve_keypair()] for _ in range(2))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with ExitStack() as undo:  # one file alone, or half of one, would block the next start
                _write(folder / CLIENT_FILE, Keys(client[0], client[1], peer=service[0]), undo)
                _write(folder / SERVICE_FILE, Keys(service[0], service[1], peer=client[0]), undo)
                undo.pop_all()
        except OSError as error:
            raise InputError(f"Cannot write keys to {folder}: {error.strerror}.") from error
    return read_keys(folder / SERVICE_FILE)


def read_keys(path: Path) -> Keys:
    try:
        words = path.read_text(encoding="utf-8-sig", errors="replace").split()
    except OSError as error:
        raise InputError(f"Cannot read the keys in {path}: {error.strerror}.") from error
    names, keys = tuple(words[2::2]), words[3::2]
    if words[:2] != _HEADER or names != Keys._fields or [*map(len, keys)] != [_KEY_CHARACTERS] * 3:
        raise InputError(f"{path} is not a key file from `pqv2x serve --keys`.")
    return Keys(*keys)


def _write(path: Path, keys: Keys, undo: ExitStack) -> None:
    lines = [_HEADER, *keys._asdict().items()]
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        undo.callback(path.unlink)
        file.writelines(f"{name} {value}\n" for name, value in lines)
