"""The C-V2X sidelink. `radio.preset` gives every value, and docs/models.md their sources."""

import re
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from pqv2x.settings.error_curve import Curve, format_curve, parse_curve
from pqv2x.settings.radio import RadioSettings
from pqv2x.settings.section import Section, keys_given

# The fields' defaults are the `lte-v2x` preset.
_PRESETS: dict[str, dict[str, Any]] = {
    "j3161": {
        "subchannels": 10,
        "least_subchannels": 2,
        "mcs": "5-7 11",
        "keep_probability": 0.8,
        "one_shot_interleaving": True,
        "repeat": True,
        "occupancy_limit": "j3161",
        "rate_control": True,
        "delay_budget": None,
        # Qualcomm's FAQ 80-PE732-67: a real unit averaged -35 dB, where the mask averages -28 dB.
        "emission_margin_db": 7,
    },
    "nr-v2x": {"subcarrier_khz": 30, "mcs": "4-16", "processing_time": 0.0025},
}
_HIGHEST_MCS = 28


def _parse_mcs(text: str) -> list[int]:
    allowed: set[int] = set()
    for word in re.sub(r"\s*[-\N{EN DASH}]\s*", "-", text).replace(",", " ").split():
        span = re.fullmatch(r"([0-9]{1,2})(?:-([0-9]{1,2}))?", word)
        if not span or not int(span[1]) <= int(span[2] or span[1]) <= _HIGHEST_MCS:
            raise ValueError(f"{word!r} is not an MCS up to {_HIGHEST_MCS}, or a span such as 5-7")
        allowed.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    if not allowed:
        raise ValueError("it needs one MCS or more, such as '5-7 11'")
    return sorted(allowed)


def _parse_curves(text: str) -> dict[int, Curve]:
    before, *parts = re.split(r"(?<![^\s,;])([0-9]{1,2})\s*=", text)
    numbers = [int(mcs) for mcs in parts[::2]]
    if before.strip() or not parts or len(set(numbers)) < len(numbers):
        raise ValueError("each curve starts with its own MCS, as in '7= 0:1 6:0.1 9= 2:1 9:0'")
    curves = (parse_curve(curve, "SINR") for curve in parts[1::2])
    return dict(sorted(zip(numbers, curves, strict=True)))


class SidelinkSettings(Section):
    subchannels: int = Field(5, ge=1, le=27)
    """Subchannels in the channel: 10 in `j3161`."""
    subchannel_prbs: int = Field(10, ge=4, le=100)
    """Resource blocks (PRBs) in a subchannel."""
    subcarrier_khz: Literal[15, 30, 60] = 15
    """A slot lasts 1 ms at 15 kHz, which is all that LTE has: 30 in `nr-v2x`."""
    least_subchannels: int = Field(1, ge=1, le=27)
    """The narrowest transmission: 2 in `j3161`."""
    mcs: str = Field("3-11", max_length=200)
    """The allowed modulation and coding schemes: `5-7 11` in `j3161`, `4-16` in `nr-v2x`."""
    period: float | None = Field(None, ge=0.01, le=1)
    """Time between uses of a grant. Without a value, the longest allowed that serves the CAMs."""
    grants: int = Field(2, ge=0, le=8)
    """Grants that a station may hold at once. With 0, everything is sent one-shot."""
    processing_time: float = Field(0.004, gt=0, le=0.004)
    """T1: the least wait for a slot. It is 0.0025 in `nr-v2x`."""
    delay_budget: float | None = Field(0.09, ge=0.005, le=1)
    """T2: the longest wait for a radio slot. In `j3161` it is 20 to 90 ms by load, unless set."""
    selection: Literal["sensing", "random"] = "sensing"
    """How resources are picked."""
    rsrp_threshold_dbm: float = Field(-120, ge=-150, le=0)
    """The power in a subcarrier from which sensing first respects a reservation."""
    rssi_floor_dbm: float | None = Field(None, ge=-150, le=0)
    """LTE ranks a subchannel with less power as silent. Without a value, any difference counts."""
    candidate_share: float = Field(0.2, ge=0.01, le=1)
    """The share of the selection window that sensing leaves to pick from."""
    keep_probability: float = Field(0, ge=0, le=0.8)
    """The chance that a grant is kept when its counter runs out: 0.8 in `j3161`."""
    one_shot_interleaving: bool = False
    """Every second to sixth message leaves its grant unused and goes one-shot, as in `j3161`."""
    repeat: bool = False
    """Send every block twice (blind HARQ), as in `j3161`."""
    oversize: Literal["raise-mcs", "reselect", "largest", "one-shot", "segment"] = "raise-mcs"
    """What a station does with a message that its grant does not hold."""
    fill_grant: bool = False
    """Pad a small message to its grant's whole width, in place of the subchannels that it needs."""
    segmentation: bool = True
    """Cut a message above the largest block into segments. If false, it cannot be sent."""
    occupancy_limit: Literal["off", "etsi", "j3161"] = "etsi"
    """The table of the share of the channel (CR) that a station may take at each CBR."""
    rate_control: bool = False
    """Send fewer CAMs among 40 or more vehicles within 100 m, as in `j3161`."""
    early_on_tracking_error: bool = True
    """Rate control lets a CAM go early once the last one predicts the position badly."""
    busy_dbm: float = Field(-94, ge=-150, le=0)
    """A subchannel with more power counts as busy in the CBR."""
    in_band_emission: bool = True
    """Whether a transmission leaks into the subchannels beside it."""
    emission_margin_db: float = Field(0, ge=0, le=60)
    """How far that leak lies below the mask of 3GPP TR 36.885: 7 in `j3161`, as was measured."""
    block_error_curves: str | None = Field(None, max_length=10_000)
    """Error rates by SINR in dB for some MCSs, such as `7= 0:1 6:0.1`, in place of our fit."""

    @field_validator("mcs")
    @classmethod
    def _check_mcs(cls, text: str) -> str:
        allowed = _parse_mcs(text)
        starts = [mcs for mcs in allowed if mcs - 1 not in allowed]
        ends = [mcs for mcs in allowed if mcs + 1 not in allowed]
        return " ".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))

    @field_validator("period")
    @classmethod
    def _check_period(cls, period: float | None) -> float | None:
        if period is not None and abs(period - round(period, 3)) > 1e-9:
            raise ValueError(f"{period:g} s is not a whole number of milliseconds")
        return period

    @field_validator("block_error_curves")
    @classmethod
    def _check_curves(cls, text: str | None) -> str | None:
        if text is None:
            return None
        curves = _parse_curves(text).items()
        return " ".join(f"{mcs}= {format_curve(points)}" for mcs, points in curves)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.least_subchannels > self.subchannels:
            raise ValueError(
                f"sidelink.least_subchannels ({self.least_subchannels}) is more than "
                f"sidelink.subchannels ({self.subchannels})"
            )
        if unused := sorted(self.block_error_points.keys() - self.allowed_mcs):
            raise ValueError(
                f"sidelink.block_error_curves has a curve for MCS {unused[0]}, which "
                f"sidelink.mcs ({self.mcs}) does not allow"
            )
        return self

    def check_against(self, radio: RadioSettings) -> None:
        for name, field in SidelinkSettings.model_fields.items():
            if not radio.is_sidelink and getattr(self, name) != field.default:
                raise ValueError(
                    f"sidelink.{name} would do nothing under radio.preset={radio.preset}, which is "
                    "802.11p. The sidelink's presets are lte-v2x, j3161 and nr-v2x"
                )
        if radio.preset != "nr-v2x" and self.subcarrier_khz != 15:
            raise ValueError("sidelink.subcarrier_khz is 15 in LTE; radio.preset=nr-v2x has others")
        if radio.preset == "nr-v2x" and self.rssi_floor_dbm is not None:
            raise ValueError("sidelink.rssi_floor_dbm would do nothing: NR does not rank by S-RSSI")

    @property
    def allowed_mcs(self) -> list[int]:
        return _parse_mcs(self.mcs)

    @property
    def block_error_points(self) -> dict[int, Curve]:
        return _parse_curves(self.block_error_curves) if self.block_error_curves else {}


def with_preset(run: dict[str, Any]) -> dict[str, Any]:
    """Fill in the `sidelink` keys that a run does not give, from its radio preset."""
    preset = _PRESETS.get(str(keys_given(run.get("radio")).get("preset")))
    return run if preset is None else run | {"sidelink": preset | keys_given(run.get("sidelink"))}
