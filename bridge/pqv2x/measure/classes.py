"""A mixed fleet's results for each class of sender and each class of receiver."""

import itertools
from collections.abc import Iterator, Sequence

from pqv2x._native import DeliveryCounters
from pqv2x.measure.loads import ratio
from pqv2x.settings.fleet import Classes
from pqv2x.tables import Cell
from pqv2x.units import NS_PER_S


def class_rows(classes: Classes, counters: DeliveryCounters) -> Iterator[Sequence[Cell]]:
    """The `classes` table. A fleet of one class has none, as runs.csv says it all."""
    if len(classes) == 1:
        return
    for (one, sender), (other, receiver) in itertools.product(enumerate(classes), repeat=2):
        tracking_ns, warnings, messages = counters.between_classes(one, other)
        row: list[Cell] = [sender.name, receiver.name]
        for whole, *parts in ([time_ns / NS_PER_S for time_ns in tracking_ns], warnings, messages):
            row += [whole, *(ratio(part, whole) for part in parts)]
        yield row
