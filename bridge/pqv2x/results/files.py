"""Writing files so that none is ever half there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
