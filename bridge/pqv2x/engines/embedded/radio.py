"""The native radio that a run's settings describe, and the results that only it counts."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from pqv2x._native import Medium, Radio, SidelinkScheduling
from pqv2x.measure.notices import Notice, notice, notice_columns, read_notices
from pqv2x.protocols import PROTOCOLS
from pqv2x.seam import Floats
from pqv2x.settings import RunSettings
from pqv2x.station.link import SIDELINK_CATEGORIES, sidelink_pool
from pqv2x.station.rate_gate import INTERVALS_MS
from pqv2x.tables import Summary
from pqv2x.units import NS_PER_MS, to_ns

_NOISE_BANDWIDTH_HZ = 10e6
_LONG_PERIODS_MS = range(100, 1001, 100)
_LTE_PERIODS_MS = (20, 50, *_LONG_PERIODS_MS)  # TS 36.213, Table 14.2.1-2
_NR_PERIODS_MS = (*range(10, 100), *_LONG_PERIODS_MS)  # TS 38.331, SL-ResourceReservePeriod
_ONE_SHOT_EVERY = (2, 6)  # SAE J3161/1
# Up to each CBR, the end of the selection window; above, a 100 ms deadline less 10 ms. They are
# those of an ns-3 module that was written to SAE J3161, perhaps to a draft.
_WINDOW_ENDS_MS, _LONGEST_WINDOW_S = ((0.25, 20), (0.75, 50)), 0.09
# From each CBR on, the most that a station may occupy at priority 5. Both are second-hand.
_OCCUPANCY_LIMITS = {
    "off": [],
    "etsi": [(0.3, 0.03), (0.65, 0.006), (0.8, 0.003)],  # TS 103 574
    "j3161": [(0.0, 0.08), (0.3, 0.03), (0.65, 0.015)],
}
_LARGEST_FITTED_BYTES = 550  # of the blocks to which the error curves were fitted
# The schedulers' counts that are columns of runs.csv under the same name.
_TOTALS = (
    "reselections", "size_reselections", "one_shots", "segments", "padding_bytes",
    "repeats_dropped",
)  # fmt: skip


def make_radio(settings: RunSettings, buildings: Sequence[Floats] = ()) -> Radio:
    radio = settings.radio
    medium = Medium(
        range_m=radio.interference_range,
        max_propagation_ns=radio.max_propagation_ns,
        receive_antennas=radio.receive_antennas,
        path_loss=radio.path_loss,
        ground_permittivity=radio.ground_permittivity,
        winner_height_m=radio.winner_height,
        shadowing_db=radio.shadowing_db,
        shadowing_hold_ns=to_ns(radio.shadowing_hold),
        fading=radio.fading,
        nakagami_m=radio.nakagami_m,
        vehicle_blockage=radio.vehicle_blockage,
        buildings=[outline.tolist() for outline in buildings] if radio.buildings else [],
        wall_loss_db=radio.wall_loss_db,
        indoor_loss_db_per_m=radio.indoor_loss_db_per_m,
    )
    # Every link has the same two antennas, so their gain is as good as more power.
    tx_power_dbm = radio.tx_power_dbm + 2 * radio.antenna_gain_dbi
    if radio.is_sidelink:
        return Radio.sidelink(
            medium,
            sidelink_pool(settings),
            _scheduling(settings),
            tx_power_dbm=tx_power_dbm,
            noise_dbm_a_hz=radio.noise_dbm - 10 * math.log10(_NOISE_BANDWIDTH_HZ),
            sensitivity_dbm=radio.sensitivity_dbm,
            busy_dbm=settings.sidelink.busy_dbm,
            rssi_floor_dbm=settings.sidelink.rssi_floor_dbm,
            emission_margin_db=(
                settings.sidelink.emission_margin_db if settings.sidelink.in_band_emission else None
            ),
            block_error_points=settings.sidelink.block_error_points,
        )
    return Radio.dot11p(
        medium,
        bitrate_mbps=radio.bitrate_mbps,
        tx_power_dbm=tx_power_dbm,
        noise_dbm=radio.noise_dbm,
        sensitivity_dbm=radio.sensitivity_dbm,
        cca_dbm=radio.cca_dbm,
        cbr_dbm=radio.cbr_dbm,
        frame_error_points=radio.frame_error_points,
    )


def period_ns(settings: RunSettings) -> int | None:
    """The period of the sidelink's reservations. None if nothing is reserved."""
    if settings.sidelink.grants == 0:
        return None
    if settings.sidelink.period is not None:
        return round(settings.sidelink.period * 1000) * NS_PER_MS
    if PROTOCOLS.find(settings.protocol.name).code.family != "awareness":
        return None
    rate = settings.protocol.rate
    interval_ms = 100 if rate == "etsi" else round(1000 / rate)
    allowed_ms = _NR_PERIODS_MS if settings.radio.preset == "nr-v2x" else _LTE_PERIODS_MS
    return max((ms for ms in allowed_ms if ms <= interval_ms), default=allowed_ms[0]) * NS_PER_MS


def _scheduling(settings: RunSettings) -> SidelinkScheduling:
    sidelink, period = settings.sidelink, period_ns(settings)
    slot_ns = sidelink_pool(settings).slot_ns
    budget_ns = to_ns(sidelink.delay_budget or _LONGEST_WINDOW_S)
    window_ends_ms = _WINDOW_ENDS_MS if sidelink.delay_budget is None else ()
    moves = sidelink.rate_control and sidelink.period is None
    intervals_ns = [ms * NS_PER_MS for ms in INTERVALS_MS] if moves else []
    first_slot = max(1, math.ceil(to_ns(sidelink.processing_time) / slot_ns))
    return SidelinkScheduling(
        period_slots=period and period // slot_ns,
        longer_periods_slots=[ns // slot_ns for ns in intervals_ns if period and ns > period],
        periodic_category=SIDELINK_CATEGORIES[0],
        grants=sidelink.grants,
        window_slots=(first_slot, min(budget_ns, period or budget_ns) // slot_ns),
        window_ends=[(cbr, ms * NS_PER_MS // slot_ns) for cbr, ms in window_ends_ms],
        sensing=sidelink.selection == "sensing",
        rsrp_threshold_dbm=sidelink.rsrp_threshold_dbm,
        candidate_share=sidelink.candidate_share,
        keep_probability=sidelink.keep_probability,
        one_shot_every=_ONE_SHOT_EVERY if sidelink.one_shot_interleaving else None,
        repeat=sidelink.repeat,
        oversize=sidelink.oversize,
        fill_grant=sidelink.fill_grant,
        segmentation=sidelink.segmentation,
        occupancy_limits=_OCCUPANCY_LIMITS[sidelink.occupancy_limit],
    )


def with_totals(summary: Summary, totals: Mapping[str, int], settings: RunSettings) -> Summary:
    """The fleet's summary, with what the sidelink's schedulers counted."""
    # The fleet counted each refused message in `actions_dropped`, as if its station had left.
    refused = totals["too_large"] + totals["over_limit"] + totals["no_slot"]
    block_bytes = totals["block_bytes"]
    notices = [*read_notices(summary["notices"]), *_notices(summary, totals, settings)]
    return summary | {
        **{name: totals[name] for name in _TOTALS},
        "padding_share": totals["padding_bytes"] / block_bytes if block_bytes else None,
        "messages_over_limit": totals["over_limit"],
        "messages_too_large": totals["too_large"],
        "messages_unsent": cast(int, summary["messages_unsent"]) + refused,
        "actions_dropped": cast(int, summary["actions_dropped"]) - refused,
        **notice_columns(notices),
    }


def _notices(
    summary: Summary, totals: Mapping[str, int], settings: RunSettings
) -> Iterator[Notice]:
    if totals["too_large"]:
        block_bytes = sidelink_pool(settings).largest_block_bytes
        yield notice("messages-over-block", count=totals["too_large"], bytes=block_bytes)
    for reason in ("over_limit", "no_slot"):
        if totals[reason]:
            yield notice("messages-unsent", count=totals[reason], reason=reason)
    largest_bytes = cast(int, summary["max_message_bytes"] or 0) + settings.radio.header_bytes
    fitted = set(settings.sidelink.allowed_mcs) - settings.sidelink.block_error_points.keys()
    if fitted and totals["block_bytes"] and largest_bytes > _LARGEST_FITTED_BYTES:
        yield notice("block-errors-extrapolated", bytes=_LARGEST_FITTED_BYTES)
    if fitted and settings.radio.fading != "none":
        yield notice("fading-twice")
