"""SUMO's XML files, streamed: a city's network can be far larger than a run's memory."""

import contextlib
import functools
import gzip
import io
import json
import math
import re
import zlib
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import TypeVar, cast
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from pqv2x.errors import InputError
from pqv2x.seam import Floats

MAX_FILE_BYTES = 4 * 2**30

_CHUNK_BYTES = 2**16
_GZIP_MAGIC = b"\x1f\x8b"
# .NET declares UTF-16 in files that it saves as UTF-8, so a declared form of Unicode is ignored.
_CODE_PAGE = re.compile(rb"""<\?xml\s[^>]*?encoding\s*=\s*["'](?!UTF|UCS)([\w.:-]+)""", re.I)
_CODECS = {"windows-31j": "cp932", "windows-874": "cp874", "windows-949": "cp949"}
_SECONDS_PER_FIELD = (1, 60, 3600, 86_400)

Element = tuple[str, dict[str, str]]
_Reader = TypeVar("_Reader", bound=Callable[..., object])


def check_size(path: Path, size_bytes: int, limit_bytes: int = MAX_FILE_BYTES) -> None:
    if size_bytes > limit_bytes:
        raise InputError(f"{path} holds more than {limit_bytes >> 20:,} MiB, which is the limit.")


def _texts(path: Path, limit_bytes: int = MAX_FILE_BYTES) -> Iterator[str]:
    """The file's text in pieces, unpacked if it is compressed. Like SUMO, this ignores its name.

    Python's codecs decode it, as expat reads no multi-byte code page, and libxml2 only some.
    """
    try:
        check_size(path, path.stat().st_size, limit_bytes)
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP_MAGIC) else raw
            head = file.peek(_CHUNK_BYTES)
            declared = _CODE_PAGE.match(head)
            encoding = declared[1].decode().lower() if declared else json.detect_encoding(head)
            # Bytes that the encoding lacks are for SUMO to refuse.
            text = io.TextIOWrapper(file, _CODECS.get(encoding, encoding), "replace")
            while piece := text.read(_CHUNK_BYTES):
                check_size(path, file.tell(), limit_bytes)
                yield piece
    except (LookupError, UnicodeError):
        raise InputError(f"{path} declares an unknown encoding. Save it as UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {error}") from None


def elements(path: Path, tags: Collection[str] | None = None) -> Iterator[Element]:
    """The start tags named in `tags`, or all, in order.

    Bad XML ends the stream quietly: SUMO reads the same file later, and its complaint is the one
    that users know.
    """
    found: list[Element] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tags is None or tag in tags:
            found.append((tag, attributes))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with contextlib.suppress(expat.ExpatError, UnicodeError):
        for text in _texts(path):
            parser.Parse(text)
            yield from found
            found.clear()
    yield from found


def first_element(path: Path, tag: str) -> dict[str, str]:
    """Its attributes, or none if there is no such element."""
    return next((attributes for _, attributes in elements(path, {tag})), {})


def root_tag(path: Path) -> str | None:
    """None if the file is not XML."""
    return next((tag for tag, _ in elements(path)), None)


def read_tree(path: Path, limit_bytes: int = MAX_FILE_BYTES) -> ElementTree.Element:
    try:
        return ElementTree.fromstringlist(list(_texts(path, limit_bytes)))
    except (ElementTree.ParseError, UnicodeError) as error:
        raise InputError(f"{path} is not valid XML: {error}.") from None


def may_hold(path: Path, signs: Collection[str]) -> bool:
    """Whether any of these strings occurs in the file. Much faster than parsing it."""
    overlap, tail = max(map(len, signs)), ""
    for chunk in _texts(path):
        text = tail + chunk
        if any(sign in text for sign in signs):
            return True
        tail = text[-overlap:]
    return False


def cached_until_changed(read: _Reader) -> _Reader:
    """Cache a reader whose first argument is a path or a tuple of paths, until a file changes."""

    @functools.lru_cache(maxsize=64)
    def read_version(_versions: object, *arguments: object) -> object:
        return read(*arguments)

    @functools.wraps(read)
    def read_current(files: Path | tuple[Path, ...], *arguments: object) -> object:
        statuses = map(Path.stat, files if isinstance(files, tuple) else [files])
        versions = tuple((each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in statuses)
        return read_version(versions, files, *arguments)

    return cast(_Reader, read_current)


def parse_time(text: str) -> float | None:
    """Seconds, from seconds or [days:]hours:minutes:seconds. None if it is not a time."""
    fields = text.split(":")
    if len(fields) not in (1, 3, 4):
        return None
    try:
        values = [float(field) for field in reversed(fields)]
    except ValueError:
        return None
    seconds = sum(value * unit for value, unit in zip(values, _SECONDS_PER_FIELD, strict=False))
    return seconds if math.isfinite(seconds) else None


def parse_shape(text: str) -> Floats:
    """An (n, 2) array from "x,y[,z] x,y[,z] ...". Empty if it is not a shape."""
    try:
        points = [(float(x), float(y)) for x, y, *_ in (point.split(",") for point in text.split())]
    except ValueError:
        points = []
    return np.array(points, dtype=np.float64).reshape(-1, 2)


def is_true(text: str) -> bool:
    return text.strip().lower() in {"1", "true", "t", "yes", "on", "x"}
