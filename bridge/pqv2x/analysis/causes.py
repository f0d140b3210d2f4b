"""Which of the ways to lose a message made a scheme miss its target."""

from enum import StrEnum

import pandas as pd

from pqv2x.analysis.measures import CONFIRMED
from pqv2x.analysis.study import Study

# With fewer pairs than this, a 10% loss is not known to within about 4 points.
MIN_CLEAR_PAIRS = 200


class Cause(StrEnum):
    """The values are stored in verdict.csv."""

    CHANNEL = "channel"
    SENDER = "sender's processor"
    RECEIVER = "receiver's processor"
    CERTIFICATES = "missing certificates"
    RANGE = "radio range"
    CHANNEL_OR_RANGE = "channel or radio range"
    REJECTED = "rejected or unreadable messages"
    WAITING = "waiting for keys"
    WITHHELD = "congestion control"
    CONFIRMATION = "late or missing confirmation"


def what_gave_out(
    study: Study, levels: pd.DataFrame, measure: str, target: float
) -> tuple[Cause, dict[Cause, float]]:
    """The cause to blame, and the share lost to each, largest first.

    `levels` are a series' configurations, from the easiest to the first that missed. The largest
    loss is to blame if it misses the target by itself. If none does, the one that grew most is,
    because density did not cause a loss that was there before.
    """
    # Any searched key but density may change the radio's range, so easier levels do not count.
    range_loss = _range_loss(study, levels.iloc[-1:] if study.searched_key else levels)
    blame = losses = _losses(study, levels.index[-1], range_loss, measure)
    if len(levels) > 1 and losses.max() <= 1 - target:
        blame = losses - _losses(study, levels.index[-2], range_loss, measure)
    largest = losses[losses > 0].sort_values(ascending=False, kind="stable")
    return Cause(str(blame.idxmax())), {Cause(str(cause)): lost for cause, lost in largest.items()}


def _losses(
    study: Study, configuration: int, range_loss: float | None, measure: str
) -> "pd.Series[float]":
    runs = study.runs[study.runs["configuration"] == configuration]

    def share(outcome: str) -> float:
        return float(runs[f"failed_{outcome}_share"].mean())

    waiting = runs["failed_waiting_share"]
    unconfirmed = float((runs["verified_pdr"] + waiting - runs["confirmed_pdr"]).mean())
    late = {stage: share(stage) for stage in ("access", "sender", "receiver")}
    if measure == CONFIRMED.column and unconfirmed < 0 < (all_late := sum(late.values())):
        # Some pairs that were too late to count as verified were in time to count as confirmed.
        late = {stage: part * max(0, 1 + unconfirmed / all_late) for stage, part in late.items()}
    # Congestion control keeps the channel so clear that any wait before sending is its own.
    is_gated = runs["radio.congestion_control"].iloc[0] in ("reactive", "adaptive")
    losses = {
        Cause.CHANNEL: 0 if is_gated else late["access"],
        Cause.WITHHELD: late["access"] if is_gated else 0,
        Cause.SENDER: late["sender"],
        Cause.RECEIVER: late["receiver"],
        Cause.CERTIFICATES: share("certificate"),
        Cause.REJECTED: share("check"),
    }
    on_air = share("on_air")
    if range_loss is None:
        losses[Cause.CHANNEL_OR_RANGE] = on_air
    else:
        # Only a message that was sent can be lost for lack of range.
        sent = min(1.0, float(runs["pdr"].mean()) + on_air)
        losses[Cause.RANGE] = min(on_air, range_loss * sent)
        losses[Cause.CHANNEL] += on_air - losses[Cause.RANGE]
    if measure == CONFIRMED.column:
        losses[Cause.CONFIRMATION] = max(0.0, unconfirmed)
    else:
        losses[Cause.WAITING] = float(waiting.mean())
    made = float(runs["not_withheld_share"].fillna(1).mean())
    of_owed = pd.Series(losses).fillna(0) * made
    of_owed[Cause.WITHHELD] += 1 - made
    return of_owed


def _range_loss(study: Study, levels: pd.DataFrame) -> float | None:
    """The share lost by messages that overlapped no other, or None if there were too few.

    Such messages are rare on a busy channel, so lower densities are added until there are enough.
    """
    offered = received = 0
    for configuration in reversed(levels.index):
        columns = ["distance", "clear_offered", "clear_received"]
        bands = study.only([configuration]).table("delivery", columns)
        near = bands[bands["distance"] < levels["verdict.range"].iloc[0]]
        offered += int(near["clear_offered"].sum())
        received += int(near["clear_received"].sum())
        if offered >= MIN_CLEAR_PAIRS:
            return 1 - received / offered
    return None
