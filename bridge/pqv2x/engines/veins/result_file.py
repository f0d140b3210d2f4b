"""The file in which the model keeps the service's replies that carry results."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from pqv2x.errors import RunError
from pqv2x.service.wire import VERSION, Reply
from pqv2x.tables import RUN_FILES, TABLES, Summary, TableSink

_LENGTH_BYTES = 4


def records(path: Path) -> Iterator[Reply]:
    """Each is a little-endian length, then that many bytes of MessagePack."""
    with path.open("rb") as file:
        while length := file.read(_LENGTH_BYTES):
            packed = file.read(int.from_bytes(length, "little"))
            try:
                yield msgspec.msgpack.decode(packed, type=Reply)
            except msgspec.DecodeError as error:
                raise RunError(f"{path} is damaged: {error}.") from None


def read_results(path: Path, sink: TableSink) -> Summary:
    replies = records(path)
    if next(replies, {}).get("version") != VERSION:
        raise RunError(f"{path} is not a result file of protocol version {VERSION}.")
    for reply in replies:
        for table, rows in reply.get("tables", {}).items():
            if table not in TABLES or any(len(row) != len(TABLES[table].columns) for row in rows):
                raise RunError(f"The service's {table!r} table is from another version of pqv2x.")
            sink.write(table, rows)
        for name, data in reply.get("files", {}).items():
            if not re.fullmatch(RUN_FILES, name):
                raise RunError(f"The service sent a file, {name!r}, that no run has.")
            sink.append(name, data)
        if "summary" in reply:
            return dict(reply["summary"])
    raise RunError(f"{path} ends before the run's summary.")
