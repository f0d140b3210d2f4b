"""Error rates by decibels: `5:1 10:0.4 15:0.01`, or two columns from a spreadsheet."""

import csv
import math
import re
from decimal import Decimal
from itertools import pairwise, takewhile

Curve = list[tuple[float, float]]

_UNIT = re.compile(r"(?<=\d)\s*(dB$|(?=%))")


def parse_curve(curve: str, ratio: str) -> Curve:
    """`ratio` names what the decibels measure."""
    points = []
    is_table = not re.search(r"[\d%]\s*:", curve) and re.search(r"[\t\r\n]", curve.strip())
    typed = re.sub(r"\s*:\s*", ":", curve).replace(",", " ").replace(";", " ").split()
    for point in table_points(curve) if is_table else typed:
        try:
            db, rate = map(number, point.split(":"))
        except (ValueError, ArithmeticError):
            raise ValueError(f"{point!r} is not a point such as 10:0.4 (dB:error rate)") from None
        if not (math.isfinite(db) and 0 <= rate <= 1):
            raise ValueError(f"{point!r} needs a finite {ratio} and an error rate from 0 to 1")
        points.append((db, rate))
    if len(points) < 2:
        raise ValueError("a curve needs two points or more, such as '5:1 10:0.4 15:0.01'")
    if any(b[0] <= a[0] or b[1] > a[1] for a, b in pairwise(points)):
        raise ValueError(f"along the curve {ratio} must rise, and the error rate must not")
    return points


def number(text: str) -> float:
    return float(Decimal(text[:-1]) / 100 if text.endswith("%") else text)


def table_points(table: str) -> list[str]:
    """Each point as `dB:rate`, from two columns or two rows, which may have titles."""
    # Commas part the cells of a CSV file. Beside any other separator they are decimal commas.
    separator = next((each for each in "\t;," if each in table), " ")
    lines = csv.reader(table.splitlines(), delimiter=separator)
    cells = ([_UNIT.sub("", cell.strip()).replace(",", ".") for cell in line] for line in lines)
    rows = [filled for row in cells if (filled := [cell for cell in row if cell])]
    if len(rows) == 2 and len(rows[0]) == len(rows[1]) > 2:
        rows = [list(column) for column in zip(*rows, strict=True)]
    titles = list(takewhile(lambda row: not any(re.match(r"[-+.]*\d", each) for each in row), rows))
    unit = "%" if titles and "%" in titles[-1][-1] else ""
    return [":".join(row).removesuffix(unit) + unit for row in rows[len(titles) :]]


def format_curve(points: Curve) -> str:
    return " ".join(":".join(repr(n).removesuffix(".0") for n in point) for point in points)
