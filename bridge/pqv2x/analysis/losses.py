"""What a judged share falls short by, cause by cause, and which cause gave out first."""

from collections import defaultdict
from enum import StrEnum

import pandas as pd

from pqv2x.analysis.measures import CONFIRMED, QUANTUM_SAFE, VERIFIED
from pqv2x.analysis.study import Study
from pqv2x.settings.radio import DOT11P_PRESETS

# With fewer pairs than this, a 10% loss is not known to within about 4 points.
MIN_CLEAR_PAIRS = 200
_AS_ASKED = 0.95  # of a fixed rate; a short window catches a few messages more or fewer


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
    RATE = "message rate"
    CLASSICAL = "lack of quantum-safe proof"


Losses = dict[Cause, float]


def losses(study: Study, configuration: int, measure: str) -> Losses:
    """The share that one configuration loses to each cause, largest first."""
    return what_gave_out(study, study.configurations.loc[[configuration]], measure, 0)[1]


def what_gave_out(
    study: Study, levels: pd.DataFrame, measure: str, target: float
) -> tuple[Cause, Losses]:
    """The cause to blame, and the share lost to each, largest first.

    `levels` are a series' configurations, from the easiest to the first that missed. The largest
    loss is to blame if it misses the target by itself. If none does, the one that grew most is,
    because density did not cause a loss that was there before.
    """
    # Any searched key but density may change the radio's range, so easier levels do not count.
    range_loss = _range_loss(study, levels.iloc[-1:] if study.searched_key else levels)
    by_cause = _undelivered if measure in (VERIFIED.column, CONFIRMED.column) else _untracked

    def at(place: int) -> "pd.Series[float]":
        runs = study.runs[study.runs["configuration"] == levels.index[place]]
        return by_cause(runs, range_loss, measure)

    blame = lost = at(-1)
    if len(levels) > 1 and lost.max() <= 1 - target:
        blame = lost.sub(at(-2), fill_value=0)
    largest = lost[lost > 0].sort_values(ascending=False, kind="stable")
    return Cause(str(blame.idxmax())), {Cause(str(cause)): part for cause, part in largest.items()}


def is_throttled(runs: pd.DataFrame) -> bool:
    """Whether congestion control, and not the chosen rate, is why no more messages were made."""
    fixed_hz = pd.to_numeric(runs["protocol.rate"], errors="coerce")
    is_as_asked = runs["message_rate"].mean() >= _AS_ASKED * fixed_hz.mean()
    return bool(runs["not_withheld_share"].notna().any() and not is_as_asked)


def _untracked(runs: pd.DataFrame, range_loss: float | None, measure: str) -> "pd.Series[float]":
    suffix = "_quantum_safe" if measure in QUANTUM_SAFE else ""

    def share(cause: str) -> float:
        return float(runs[f"untracked_{cause}_share{suffix}"].mean())

    causes = {
        "withheld": Cause.WITHHELD if is_throttled(runs) else Cause.RATE,
        "access": _cause_of_waiting_to_send(runs),
        "sender": Cause.SENDER,
        "receiver": Cause.RECEIVER,
        "certificate": Cause.CERTIFICATES,
        "check": Cause.REJECTED,
        "waiting": Cause.WAITING,
        "classical": Cause.CLASSICAL,
    }
    lost: Losses = defaultdict(float)
    for name, cause in causes.items():
        lost[cause] += share(name)
    for cause, part in _on_air_parts(runs, range_loss).items():
        lost[cause] += part * share("channel")
    return pd.Series(lost).fillna(0)


def _undelivered(runs: pd.DataFrame, range_loss: float | None, measure: str) -> "pd.Series[float]":
    def share(outcome: str) -> float:
        return float(runs[f"failed_{outcome}_share"].mean())

    waiting = runs["failed_waiting_share"]
    unconfirmed = float((runs["verified_pdr"] + waiting - runs["confirmed_pdr"]).mean())
    late = {stage: share(stage) for stage in ("access", "sender", "receiver")}
    if measure == CONFIRMED.column and unconfirmed < 0 < (all_late := sum(late.values())):
        # Some pairs that were too late to count as verified were in time to count as confirmed.
        late = {stage: part * max(0, 1 + unconfirmed / all_late) for stage, part in late.items()}
    lost = {
        Cause.CHANNEL: 0,
        Cause.WITHHELD: 0,
        _cause_of_waiting_to_send(runs): late["access"],
        Cause.SENDER: late["sender"],
        Cause.RECEIVER: late["receiver"],
        Cause.CERTIFICATES: share("certificate"),
        Cause.REJECTED: share("check"),
    }
    for cause, part in _on_air_parts(runs, range_loss).items():
        lost[cause] = lost.get(cause, 0) + part * share("on_air")
    if measure == CONFIRMED.column:
        lost[Cause.CONFIRMATION] = max(0.0, unconfirmed)
    else:
        lost[Cause.WAITING] = float(waiting.mean())
    made = float(runs["not_withheld_share"].fillna(1).mean())
    of_owed = pd.Series(lost).fillna(0) * made
    of_owed[Cause.WITHHELD] += 1 - made
    return of_owed


def _cause_of_waiting_to_send(runs: pd.DataFrame) -> Cause:
    """Congestion control keeps the channel so clear that any wait before sending is its own."""
    control, radio = runs[["radio.congestion_control", "radio.preset"]].iloc[0]
    is_gated = pd.notna(control) and control != "off" and radio in DOT11P_PRESETS
    return Cause.WITHHELD if is_gated else Cause.CHANNEL


def _on_air_parts(runs: pd.DataFrame, range_loss: float | None) -> Losses:
    """How the messages that were lost on air divide between range and the channel's load."""
    if range_loss is None:
        return {Cause.CHANNEL_OR_RANGE: 1}
    on_air = float(runs["failed_on_air_share"].mean())
    # Only a message that was sent can be lost for lack of range.
    sent = min(1.0, float(runs["pdr"].mean()) + on_air)
    to_range = min(1.0, range_loss * sent / on_air) if on_air else 0
    return {Cause.RANGE: to_range, Cause.CHANNEL: 1 - to_range}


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
