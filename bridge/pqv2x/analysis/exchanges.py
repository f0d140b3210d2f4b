"""What each algorithm costs in a handshake or an alert, and what a random reply delay buys."""

from collections.abc import Iterator

import msgspec
import pandas as pd

from pqv2x.analysis import naming
from pqv2x.analysis.breakdowns import median_exchange
from pqv2x.analysis.comparison import is_classical
from pqv2x.analysis.study import Study
from pqv2x.crypto.catalogue import named


class ExchangeCost(msgspec.Struct, frozen=True):
    """A configuration's median handshake or alert, as a mean over seeds."""

    configuration: int
    protocol: str
    family_id: str
    """The same for schemes that differ only in their algorithms' parameter sets."""
    classical: bool
    latency: float
    crypto_share: float
    keeps_secret: bool | None
    """Whether its KEM is quantum-safe. None for an alert, or a KEM that is not loaded."""

    @property
    def is_mostly_crypto(self) -> bool:
        return self.crypto_share > 1 / 2


class ReplyDelay(msgspec.Struct, frozen=True):
    """Two configurations that differ only in when stations reply."""

    immediate: int
    random: int


def median_exchanges(study: Study) -> pd.DataFrame:
    """For each protocol, under the first conditions with the most schemes and then vehicles."""
    found = []
    for protocol in ("key-exchange", "alert"):
        own = study.of_protocol(protocol).configurations
        if sets := [rows for _, rows in own.groupby("conditions_id", sort=False)]:
            chosen = max(sets, key=lambda rows: (len(rows), rows["density"].max()))
            found.append(median_exchange(study.only(chosen.index)).assign(protocol_family=protocol))
    filled = [rows for rows in found if not rows.empty]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()


def exchange_costs(study: Study, medians: pd.DataFrame) -> Iterator[ExchangeCost]:
    if medians.empty:
        return
    table = medians.pivot(index="configuration", columns="measure", values="mean")
    rows = study.configurations.join(table, how="inner")
    for row in rows.assign(classical=is_classical(rows)).reset_index().to_dict("records"):
        kem = named(row["security.kem"]) if row["protocol_family"] == "key-exchange" else None
        yield ExchangeCost(
            row["configuration"],
            row["protocol_family"],
            naming.stable_id(naming.respelt(row["scheme_parts"], naming.family)),
            row["classical"],
            row["latency"],
            row["crypto"] / row["latency"],
            None if kem is None else kem.level is not None,
        )


def reply_delay(study: Study) -> ReplyDelay | None:
    """For the first scheme that completed handshakes with both kinds of reply."""
    keyed = study.of_protocol("key-exchange")
    replies = keyed.means.dropna(subset="latency")["protocol.reply"]
    rest = keyed.apart_from("protocol.reply", "protocol.reply_window")
    for _, alike in replies.groupby([rest["scheme_id"], rest["conditions_id"]], sort=False):
        first = dict(zip(alike[::-1], alike.index[::-1], strict=True))
        if {"immediate", "random"} <= first.keys():
            return ReplyDelay(first["immediate"], first["random"])
    return None
