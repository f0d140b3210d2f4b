"""What `--sensitivity` varies, one assumption at a time."""

from collections.abc import Iterator

from pqv2x.settings import RunSettings
from pqv2x.settings.traffic import MAX_VEHICLES
from pqv2x.tables import Cell

# A name that reads after "with", and the settings to change.
Assumption = tuple[str, dict[str, Cell]]

_LONGER_ROAD = 3
_PATH_LOSSES = {"free-space": "free-space", "two-ray": "two-ray", "winner-b1": "WINNER+ B1"}


def assumptions(given: RunSettings, estimated: set[str]) -> Iterator[Assumption]:
    """`estimated` names the costs that the scheme paid, and that its device profile lacks."""
    for cost in sorted(estimated):
        for change, factor in (("halved", 0.5), ("doubled", 2.0)):
            yield (
                f"the cost of {cost} {change}",
                {"device.cost": cost, "device.cost_factor": factor},
            )
    for model, name in _PATH_LOSSES.items():
        if model != given.radio.path_loss:
            yield f"{name} path loss", {"radio.path_loss": model}
    if given.radio.fading == "none":
        yield "Nakagami fading", {"radio.fading": "nakagami"}
    else:
        yield "no fading", {"radio.fading": "none"}
    yield from _disputed(given)
    # On a short road every sender senses nearly every other, so few are hidden.
    if (length_m := given.traffic.length) and (vehicles := given.traffic.vehicles):
        longer: dict[str, Cell] = {
            "traffic.length": _LONGER_ROAD * length_m,
            "traffic.vehicles": min(_LONGER_ROAD * vehicles, MAX_VEHICLES),
        }
        yield f"{_LONGER_ROAD * length_m / 1000:g} km of road", longer


def _disputed(given: RunSettings) -> Iterator[Assumption]:
    """Where sources disagree on a deployment, the value that its preset does not take."""
    radio, security = given.radio, given.security
    if radio.path_loss == "winner-b1" and radio.winner_height == 1.5:
        yield "an effective antenna height of 0.5 m", {"radio.winner_height": 0.5}  # WiLabV2Xsim
    if radio.cbr_dbm is not None and radio.sensitivity_dbm < -92:
        yield "decoding down to -92 dBm", {"radio.sensitivity_dbm": -92.0}  # VaN3Twin
    # Vanetza's limit matters only if two clocks can differ by that much.
    if security.max_lead == 0.22 and 2 * security.clock_error + given.attack.clock_shift > 0.04:
        yield "messages at most 40 ms ahead", {"security.max_lead": 0.04}
    if security.encoding == "etsi" and given.protocol.path_history == 500:
        yield "200 m of path history", {"protocol.path_history": 200.0}  # Vanetza
    if radio.congestion_control == "reactive" and radio.reactive_table == "A.2":
        yield "Table A.1 of reactive control", {"radio.reactive_table": "A.1"}
    if radio.congestion_control == "reactive" and not radio.reactive_scales_wait:
        # TS 102 687 gives this rule for adaptive control. It keeps an overloaded fleet out of step.
        yield "reactive control that scales a wait", {"radio.reactive_scales_wait": True}
    sidelink = given.sidelink
    if sidelink.in_band_emission and sidelink.emission_margin_db:
        yield "in-band emission at 3GPP's mask", {"sidelink.emission_margin_db": 0.0}  # TR 36.885
    if sidelink.delay_budget is None:  # the window that follows the load has one source
        yield "a fixed selection window of 90 ms", {"sidelink.delay_budget": 0.09}
