"""In a deployment, another `radio.preset` brings the channel and the rules that go with it."""

from collections.abc import Mapping

from pqv2x.experiment.matrix import Matrix
from pqv2x.experiment.sources import DEPLOYMENTS, preset_values
from pqv2x.tables import Cell

_DEPLOYED_IN = {"etsi": "europe", "j3161": "us"}
_RADIO_SECTIONS = ("radio.", "sidelink.")
_MESSAGE_SECTIONS = ("protocol.", "security.")
# The channel, less its fast fading: the sidelink's error curves already hold that.
_SIDELINK_CHANNEL_KEYS = (
    "radio.path_loss", "radio.winner_height", "radio.ground_permittivity", "radio.shadowing_db",
    "radio.shadowing_hold", "radio.vehicle_blockage", "radio.antenna_gain_dbi",
)  # fmt: skip


def with_stack_of_radio(case: Matrix, run: dict[str, Cell]) -> dict[str, Cell]:
    """One run of the case, with the inherited values that suit its radio. The user's stay."""
    usual = case["radio.preset"].of_preset if "radio.preset" in case else None
    if not usual or usual.origin not in DEPLOYMENTS or run["radio.preset"] in usual.values:
        return run
    old = preset_values(usual.origin)
    new = _stack(str(run["radio.preset"]), old)
    # What the case has dropped, such as the scheme in a key exchange, does not come back.
    brought = {key: value for key, value in new.items() if key in case or key not in old}
    return brought | {key: run[key] for key, axis in case.items() if axis.origin != usual.origin}


def _stack(radio: str, deployment: Mapping[str, Cell]) -> dict[str, Cell]:
    if radio in _DEPLOYED_IN:
        return preset_values(_DEPLOYED_IN[radio])
    if radio == "veins":  # stock Veins has plain beacons in free space
        rest = _without(deployment, (*_RADIO_SECTIONS, *_MESSAGE_SECTIONS))
        return preset_values("free-space") | rest
    # A sidelink that is deployed nowhere carries the deployment's messages over its channel.
    channel = {key: deployment[key] for key in _SIDELINK_CHANNEL_KEYS if key in deployment}
    return _without(deployment, _RADIO_SECTIONS) | channel


def _without(values: Mapping[str, Cell], sections: tuple[str, ...]) -> dict[str, Cell]:
    return {key: value for key, value in values.items() if not key.startswith(sections)}
