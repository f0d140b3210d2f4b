"""Which of the ways to lose a message made a scheme miss its target."""

from typing import NamedTuple

import pandas as pd

from pqv2x.report.crossing import share_not_withheld
from pqv2x.report.measures import CONFIRMED, Measure
from pqv2x.report.study import Study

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

# With fewer pairs than this, a 10% loss is not known to within about 4 points.
MIN_CLEAR_PAIRS = 200


class Cause(NamedTuple):
    name: str
    losses: str
    """Every loss of note at the first density that missed, largest first."""


def in_a_sentence(cause: str) -> str:
    return f"the {cause}" if cause in (CHANNEL, SENDER, RECEIVER, CHANNEL_OR_RANGE) else cause


def what_gave_out(study: Study, levels: pd.DataFrame, measure: Measure, target: float) -> Cause:
    """`levels` are a series' configurations, from the easiest to the first that missed.

    The largest loss is to blame if it misses the target by itself. If none does, a steady loss
    should not be blamed for what density did, so the one that grew most is.
    """
    # Only density is sure to leave the radio's range as it is.
    range_loss = _range_loss(study, levels.iloc[-1:] if study.searched_key else levels)
    losses = _losses(study, levels.index[-1], range_loss, measure)
    blame = losses
    if len(levels) > 1 and losses.max() <= 1 - target:
        blame = losses - _losses(study, levels.index[-2], range_loss, measure)
    notable = losses[losses >= 0.005].sort_values(ascending=False)
    text = ", ".join(f"{name} {share:.1%}" for name, share in notable.items())
    return Cause(str(blame.idxmax()), text)


def _losses(
    study: Study, configuration: int, range_loss: float | None, measure: Measure
) -> "pd.Series[float]":
    runs = study.runs[study.runs["configuration"] == configuration]

    def share(outcome: str) -> float:
        return float(runs[f"failed_{outcome}_share"].mean())

    waiting = runs["failed_waiting_share"]
    unconfirmed = float((runs["verified_pdr"] + waiting - runs["confirmed_pdr"]).mean())
    late = {stage: share(stage) for stage in ("access", "sender", "receiver")}
    if measure == CONFIRMED and unconfirmed < 0 < (all_late := sum(late.values())):
        # Some that were too late to count as verified were in time to count as confirmed.
        late = {stage: part * max(0, 1 + unconfirmed / all_late) for stage, part in late.items()}
    # A gate keeps the channel so clear that the wait before sending is the gate's.
    is_gated = runs["radio.congestion_control"].iloc[0] in ("reactive", "adaptive")
    losses = {
        CHANNEL: 0 if is_gated else late["access"],
        WITHHELD: late["access"] if is_gated else 0,
        SENDER: late["sender"],
        RECEIVER: late["receiver"],
        CERTIFICATES: share("certificate"),
        REJECTED: share("check"),
    }
    on_air = share("on_air")
    if range_loss is None:
        losses[CHANNEL_OR_RANGE] = on_air
    else:
        # Range can only lose what was sent.
        sent = min(1.0, float(runs["pdr"].mean()) + on_air)
        losses[RANGE] = min(on_air, range_loss * sent)
        losses[CHANNEL] += on_air - losses[RANGE]
    if measure == CONFIRMED:
        losses[CONFIRMATION] = max(0.0, unconfirmed)
    else:
        losses[WAITING] = float(waiting.mean())
    made = float(pd.Series(map(share_not_withheld, runs.to_dict("records"))).mean())
    of_owed = pd.Series(losses).fillna(0) * made
    of_owed[WITHHELD] += 1 - made
    return of_owed


def _range_loss(study: Study, levels: pd.DataFrame) -> float | None:
    """The share lost by messages that had the air to themselves, or None if too few did.

    They are rare on a busy channel, so lower densities are added until there are enough.
    """
    offered = received = 0
    range_m = float(levels["verdict.range"].iloc[0])
    for configuration in reversed(levels.index):
        for run in study.run_names(configuration):
            bands = study.table(run, "delivery", ["distance", "clear_offered", "clear_received"])
            near = bands["distance"] < range_m
            offered += int(bands["clear_offered"][near].sum())
            received += int(bands["clear_received"][near].sum())
        if offered >= MIN_CLEAR_PAIRS:
            return 1 - received / offered
    return None
