"""Keeps absolute paths out of results, as users share their result folders."""

import gzip
import html
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pqv2x.results.files import files_in, replacing

_CHUNK_BYTES = 2**20
_ANY_FOLDER = re.compile(r"[^/\n]{0,255}/")
_PLAIN_FOLDER = re.compile(r"""[^/\s"'<>,]*(?<![;:])/""")
_LAST_PART = re.compile(r"""[^/\s"'<>,;:()]*(?<!\.)""")


def portable_names(values: Iterable[object]) -> dict[Any, str]:
    """A name for each absolute path among the values, which stays the same when the files move.

    It is the file's own name, after as few folders as tell it from others with that name.
    """
    namesakes = defaultdict(set)
    for value in values:
        if isinstance(value, str) and value.startswith("/"):
            namesakes[Path(value).name].add(value)
    names = {}
    for paths in namesakes.values():
        common = Path(os.path.commonpath([Path(path).parent for path in paths]))
        parts = {path: _parts_below(Path(path), common) for path in paths}
        depth, deepest = 1, max(map(len, parts.values()))
        while depth < deepest and len({each[-depth:] for each in parts.values()}) < len(paths):
            depth += 1
        for path in paths:
            name = os.fsencode("/".join(parts[path][-depth:])).decode(errors="replace")
            # A bare word would be taken for a built-in scenario or profile.
            names[path] = name if "." in name else f"./{name}"
    return names


def _parts_below(path: Path, common: Path) -> tuple[str, ...]:
    home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111 (never raises)
    if home in path.parents and common in home.parents:
        return ("~", *path.relative_to(home).parts)
    return path.relative_to(common).parts


def without_paths(value: Any) -> Any:
    """The text, or the lists and dicts of text, with each absolute path cut to its file name."""
    if isinstance(value, dict):
        return {key: without_paths(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [without_paths(item) for item in value]
    if not isinstance(value, str) or "/" not in value:
        return value
    kept, end = [], 0
    while path := _path_start().search(value, end):
        kept.append(re.sub(r"(\.\./)*\.\.$", "", value[end : path.start()]))
        end = path.end()
        # Only the file system can tell whether a space or a quote ends the path.
        while (part := _PLAIN_FOLDER.match(value, end)) or (
            (part := _ANY_FOLDER.match(value, end)) and _is_folder(value[path.start() : part.end()])
        ):
            end = part.end()
        if (part := _LAST_PART.match(value, end)) and _is_folder(value[path.start() : part.end()]):
            kept.append(".")
            end = part.end()
    return "".join([*kept, value[end:]])


def remove_paths(folder: Path) -> None:
    """Rewrite the files that SUMO and OMNeT++ left in the folder, which name their inputs."""
    for path in files_in(folder).values():
        try:
            if any(map(_path_start().search, _chunks(path))):
                with replacing(path) as draft, _opener(path)(draft, "wb") as file:
                    file.writelines(os.fsencode(without_paths(text)) for text in _chunks(path))
        except (EOFError, gzip.BadGzipFile):  # a simulator died while it was writing this
            path.unlink()


def _chunks(path: Path) -> Iterator[str]:
    """Whole lines, so that no path is split. An output can be larger than the memory."""
    with _opener(path)(path, "rb") as file:
        while lines := file.readlines(_CHUNK_BYTES):
            yield os.fsdecode(b"".join(lines))


def _opener(path: Path) -> Any:
    return partial(gzip.open, compresslevel=6) if path.suffix == ".gz" else open


@cache
def _path_start() -> re.Pattern[str]:
    """A folder at the top of this machine's file system. SUMO's output prefix climbs to one."""
    tops = "|".join(re.escape(entry.name) for entry in Path("/").iterdir())
    return re.compile(rf"/(?<![\w<~]/)(?<![^.]\./)(?:{tops})/")


def _is_folder(text: str) -> bool:
    """A path may be escaped for XML, as in a URL by SUMO, or as `\\xNN` in OMNeT++'s files."""
    plain = html.unescape(text)
    return any(map(os.path.isdir, (text, plain, unquote(re.sub(r"\\+x", "%", plain)))))
