"""Writing files so that none is ever half there, and none of the user's is overwritten."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

_CHUNK_BYTES = 2**16


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which becomes `path` only if the block ends without an error."""
    draft = path.with_name(f".pqv2x-{os.urandom(4).hex()}.part")
    try:
        yield draft
        sync(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def sync(path: Path) -> None:
    """Call before a rename, or a power cut could leave the new name on an empty file."""
    with path.open("rb") as file:
        os.fsync(file.fileno())


def sha256(path: Path | str) -> str:
    # `hashlib.file_digest` clears a large buffer for each file, and most of ours are small.
    digest = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (making a Path takes as long)
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
    return digest.hexdigest()


def files_in(folder: Path, but: tuple[str, ...] = ()) -> dict[str, Path]:
    """Every file at any depth by its relative name, except under the entries named in `but`."""
    entries = [entry for entry in folder.glob("*") if entry.name not in but]
    paths = sorted(path for entry in entries for path in (entry, *entry.rglob("*")))
    return {str(path.relative_to(folder)): path for path in paths if path.is_file()}


def link_all(files: Mapping[str, Path], folder: Path) -> None:
    """Make the files appear in `folder` too, each whole, and without taking space twice."""
    for name, source in files.items():
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with replacing(target) if target.exists() else nullcontext(target) as link:
                link.hardlink_to(source)
        except OSError:  # some file systems have no hard links
            with replacing(target) as draft:
                shutil.copy2(source, draft)


class Ledger:
    """The checksums of the files that pqv2x wrote in a folder. Any other file is the user's."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._entries: set[tuple[str, str]] = set()
        with suppress(OSError, ValueError, TypeError):
            for name, digest in json.loads(path.read_bytes()):
                # A folder may come from someone else, so its ledger must not reach outside it.
                if not Path(name).is_absolute() and ".." not in Path(name).parts:
                    self._entries.add((str(Path(name)), str(digest)))

    def names(self) -> set[str]:
        return {name for name, _ in self._entries}

    def lists(self, name: str, content: Path) -> bool:
        return (name, sha256(content)) in self._entries

    def would_lose(self, name: str, replacement: Path | None = None) -> bool:
        """Whether replacing or removing that file would destroy something of the user's."""
        path = self._path.parent / name
        if not path.is_file():
            return os.path.lexists(path)
        digest = sha256(path)
        is_same = replacement is not None and sha256(replacement) == digest
        return not is_same and (name, digest) not in self._entries

    def add(self, drafts: Mapping[str, Path], forget_others: bool = False) -> None:
        """Call before the drafts take these names, so that an interruption disowns none."""
        if forget_others:
            self._entries.clear()
        self._entries |= {(name, sha256(draft)) for name, draft in drafts.items()}
        with replacing(self._path) as draft:
            draft.write_text(json.dumps(sorted(self._entries)) + "\n", encoding="ascii")
