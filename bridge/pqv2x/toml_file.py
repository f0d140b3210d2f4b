"""A TOML file as people save it, read into data that knows its line numbers."""

import json
import re
import tomllib
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any

from msgspec import Struct

from pqv2x.errors import InputError

MAX_FILE_BYTES = 2**20
MAX_KEY_PARTS = 16  # tomllib's memory grows with the square of their number

KeyPath = tuple[str | int, ...]

_DOUBLE_QUOTES, _SINGLE_QUOTES = '"“”„‟«»＂', "'‘’‚‛＇"
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys(_DOUBLE_QUOTES, '"')
    | dict.fromkeys(_SINGLE_QUOTES, "'")
    | dict.fromkeys("−–—‐‑", "-")
)
_INVISIBLES = "\ufeff\u200b-\u200f\u2060\u00ad\x1a"
_INVISIBLE = re.compile(f"[{_INVISIBLES}]")
_ENDS_THERE = rf"(?=[\s{_INVISIBLES}]*?(?:[,\]}}#=.，］｝＃＝．]|$))"
_PIECE = re.compile(
    rf"""(?P<string> "{{3}}(?:\\[\s\S]|[^\\])*?"{{3,5}} | '{{3}}[\s\S]*?'{{3,5}}
        | (?:"(?:\\.|[^"\\\n])*" | '[^'\n]*'){_ENDS_THERE} )
    | (?P<curled> [{_DOUBLE_QUOTES}].*?[{_DOUBLE_QUOTES}]{_ENDS_THERE}
        | [{_SINGLE_QUOTES}].*?[{_SINGLE_QUOTES}]{_ENDS_THERE} )
    | [^#＃{_DOUBLE_QUOTES}{_SINGLE_QUOTES}]+
    | .+  # a comment, or a quote that is never closed
    """,
    re.VERBOSE | re.MULTILINE,
)
_CAPITAL_BOOLEAN = re.compile(r"(?<=[=\[,\s])(true|false)(?=\s*([,\]}#]|$))", re.I | re.M)
_FENCE = re.compile(r"^```\w*$", re.M)  # copied along with an example
_HEADER = re.compile(r"\s*(\[\[?)([\w.\s\"'-]+)\]\]?\s*(#.*)?$")
_KEY_PART = r"""\.[ \t]*(?:[\w-]+|"(?:\\.|[^"\\\n])*"|'[^'\n]*')[ \t]*"""
_LONG_KEY = re.compile(f"(?:{_KEY_PART}){{{MAX_KEY_PARTS}}}")
_ASSIGNMENT = re.compile(r"\s*([\w.\s\"'-]+)=")


class Document(Struct, frozen=True):
    name: str
    data: dict[str, Any]
    lines: dict[KeyPath, int]

    def place(self, path: KeyPath) -> str:
        """The file and line of a key, or of the nearest table that holds it."""
        for length in range(len(path), 0, -1):
            if path[:length] in self.lines:
                return f"{self.name}, line {self.lines[path[:length]]}"
        return self.name


def read_bounded(path: Path) -> bytes:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file.")
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(raw) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB.")
    return raw


def decode(raw: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    from bs4.dammit import UnicodeDammit  # slow to import, and presets do not need it

    # Statistical detectors misread files as short as these, so the encodings are named.
    return UnicodeDammit(raw, [json.detect_encoding(raw), "cp1252"]).unicode_markup or ""


def parse(content: bytes | str, name: str) -> Document:
    text = content if isinstance(content, str) else decode(content)
    text = re.sub(r"\r+\n?", _line_ends, text).removeprefix("\ufeff")
    try:
        data = _loads(text, name)
    except InputError:
        text = _PIECE.sub(_repaired, text)
        data = _loads(text, name)
    return Document(name, data, _key_lines(text))


def _line_ends(found: re.Match[str]) -> str:
    return "\n" if found[0].endswith("\n") else "\n" * len(found[0])


def _repaired(piece: re.Match[str]) -> str:
    """Undo a word processor's changes, but not within quotes: a path may hold any character."""
    text = piece[0]
    if piece["string"]:
        return text
    if piece["curled"]:
        return plain(text[0]) + text[1:-1] + plain(text[-1])
    return _CAPITAL_BOOLEAN.sub(lambda found: found[1].lower(), plain(_FENCE.sub("", text)))


def plain(text: str) -> str:
    """Undo what word processors and input methods do to quotes, dashes, spaces and digits."""
    return "".join(
        unicodedata.normalize("NFKC", character)
        if unicodedata.category(character) == "Zs" or "\uff01" <= character <= "\uff5e"
        else character
        for character in _INVISIBLE.sub("", text).translate(_TYPOGRAPHY)
    )


def _loads(text: str, name: str) -> dict[str, Any]:
    if long_key := _LONG_KEY.search(text):
        number = text.count("\n", 0, long_key.start()) + 1
        raise InputError(f"{name}, line {number}: a key may have {MAX_KEY_PARTS} parts at most.")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{name} is not valid TOML: it is nested too deeply.") from None
    except ValueError as error:
        found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error))
        if not found:
            raise InputError(f"{name} is not valid TOML: {error}.") from None
        line = text.split("\n")[int(found[2]) - 1].strip()
        cause = f"{found[1]} in {line[:80]!r}.{_hint(found[1], line)}"
        raise InputError(f"{name}, line {found[2]}: not valid TOML. {cause}") from None


def _hint(cause: str, line: str) -> str:
    if "overwrite" in cause or "twice" in cause:
        return " A key or table may appear only once; in an experiment, a list makes a sweep."
    if "character '\\n'" in cause:
        return ' Close the quotes. Text of several lines goes between """ and """.'
    if "\\" in line:
        return " Write paths with forward slashes."
    if re.search(r"=\s*-?[\d.]+\s*,", line):
        return " A list needs brackets, as in [1, 2], and a decimal needs a point."
    if re.search(r"=\s*-?[\d.]+\s*[^\d\s.#]", line):
        return " Numbers take no unit: times are seconds, sizes bytes and distances metres."
    if re.search(r"=\s*\[?\s*[A-Za-z./~]", line):
        return ' Text needs quotes, as in name = "value".'
    return ""


def _key_lines(text: str) -> dict[KeyPath, int]:
    """Where each key is. tomllib keeps no positions, and these serve only messages."""
    lines: dict[KeyPath, int] = {}
    repeats: Counter[KeyPath] = Counter()
    table: KeyPath = ()
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.match(line[:200]):
            *parents, last = _parts(header[2])
            table = ()
            for part in parents:
                table += (part,)
                table += (repeats[table] - 1,) if table in repeats else ()
            table += (last,)
            if header[1] == "[[":
                repeats[table] += 1
                table += (repeats[table] - 1,)
            path = table
        elif assignment := _ASSIGNMENT.match(line[:200]):
            path = (*table, *_parts(assignment[1]))
        else:
            continue
        for length in range(1, len(path) + 1):
            lines.setdefault(path[:length], number)
    return lines


def _parts(key: str) -> list[str]:
    return [part.strip().strip("\"'") for part in key.split(".")]
