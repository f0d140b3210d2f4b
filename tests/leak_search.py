"""Searches every file of a result folder for some words, inside compressed formats too."""

import gzip
import re
import zipfile
import zlib
from base64 import b64decode
from contextlib import suppress

import pyarrow.parquet as pq


def files_with(folder, *words):
    """Each file that holds one of the words, with the text around it."""
    codings = ("utf-8", "utf-16-be", "utf-32-le")  # of most files, of PDF's text, and of numpy's
    wanted = re.compile(b"|".join(re.escape(w.encode(c)) for w in words for c in codings))
    return {
        str(path.relative_to(folder)): part[max(hit.start() - 60, 0) : hit.end() + 60]
        for path in folder.rglob("*")
        if path.is_file()
        for part in _parts(path)
        if (hit := wanted.search(part))
    }


def _parts(path):
    raw = path.read_bytes()
    yield raw
    if path.suffix == ".parquet":
        table = pq.read_table(path)
        yield repr([table.schema.metadata, table.to_pydict()]).encode()
    elif path.suffix == ".gz":
        yield gzip.decompress(raw)
    elif path.suffix == ".npz":
        with zipfile.ZipFile(path) as archive:
            yield from map(archive.read, archive.namelist())
    elif path.suffix == ".html":
        yield from map(b64decode, re.findall(rb"base64,([\w+/=]+)", raw))
    elif path.suffix in (".pdf", ".png"):
        for start in re.finditer(rb"stream\r?\n|(zTXt|iTXt)[^\0]+\0[\0\1]+", raw):
            with suppress(zlib.error):
                yield zlib.decompressobj().decompress(raw[start.end() :])
