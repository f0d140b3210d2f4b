"""Writing the report's files. Each appears whole, by renaming."""

import base64
import io
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pqv2x.results import layout, spreadsheet_text
from pqv2x.results.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DPI = 220
_ROWS_AT_ONCE = 50_000


def write_csv(path: Path, pieces: Iterable[pd.DataFrame]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", errors="replace") as file:
        for index, piece in enumerate(pieces):
            for start in range(0, max(len(piece), 1), _ROWS_AT_ONCE):
                rows = _with_digits(_as_text(piece.iloc[start : start + _ROWS_AT_ONCE]))
                rows.to_csv(file, header=index == start == 0, index=False)


def _with_digits(frame: pd.DataFrame) -> pd.DataFrame:
    """What `float_format` would write. That takes seconds over a city's map."""
    written = {
        str(name): np.array([f"{x:.10g}" if x == x else "" for x in column.tolist()], object)
        for name, column in frame.items()
        if column.dtype == np.float64
    }
    return frame.assign(**written)


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    texts = frame.select_dtypes(exclude=["number", "bool"])
    disarmed = {
        name: column.replace(risky)
        for name, column in texts.items()
        if (risky := _risky(column.unique()))
    }
    return frame.assign(**{str(name): column for name, column in disarmed.items()})


def _risky(cells: Iterable[object]) -> dict[str, str]:
    safe = {cell: spreadsheet_text(cell) for cell in cells if isinstance(cell, str)}
    return {cell: text for cell, text in safe.items() if text != cell}


class Figures:
    """The folder figures/. Its index lists what a report wrote, so that the next one can remove
    what has gone stale and leave a user's own files alone."""

    def __init__(self, result_folder: Path) -> None:
        self._folder = result_folder / layout.FIGURES
        self._written: list[tuple[str, str, str]] = []
        self._folder.mkdir(exist_ok=True)

    def add_csv(self, name: str, title: str, caption: str, pieces: Iterable[pd.DataFrame]) -> str:
        write_csv(self._folder / f"{name}.csv", pieces)
        self._written.append((f"{name}.csv", title, caption))
        return f"{name}.csv"

    def add_figure(self, file: str, title: str, caption: str, figure: "Figure") -> str:
        kind = Path(file).suffix[1:]
        undated = {"CreationDate": None} if kind == "pdf" else {}
        with replacing(self._folder / file) as draft:
            figure.savefig(draft, format=kind, dpi=_DPI, metadata=undated)
        self._written.append((file, title, caption))
        return file

    def add_text(self, file: str, title: str, caption: str, text: str) -> str:
        with replacing(self._folder / file) as draft:
            draft.write_text(text, encoding="utf-8", errors="replace")
        self._written.append((file, title, caption))
        return file

    def close(self) -> None:
        written = {file for file, _, _ in self._written}
        for path in layout.indexed_figures(self._folder.parent):
            if path.name not in written:
                path.unlink()
        index = pd.DataFrame([*dict.fromkeys(self._written)], columns=["file", "title", "caption"])
        write_csv(self._folder / layout.FIGURE_INDEX, [index])


def as_data_url(figure: "Figure") -> str:
    """The figure as SVG for an `img`, where nothing in it can run. Fixes its layout too, which
    spares later formats the work."""
    image = io.BytesIO()
    figure.savefig(image, format="svg", dpi=_DPI, metadata={"Date": None})
    figure.set_layout_engine(None)
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
