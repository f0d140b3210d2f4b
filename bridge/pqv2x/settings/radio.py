"""The radio. A preset gives every value, and each can be set on its own."""

import math
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from pqv2x.settings.error_curve import format_curve, parse_curve
from pqv2x.settings.section import Section
from pqv2x.units import LIGHT_M_PER_S, NS_PER_S

CategoryName = Literal["BK", "BE", "VI", "VO"]

# 3GPP's receiver has two antennas. The sensitivity is so low that it never limits decoding.
_SIDELINK = {
    "tx_power_dbm": 23.0,
    "sensitivity_dbm": -115.0,
    "receive_antennas": 2,
    "category": "BE",
}
# Header bytes: layer 2 about 15, single-hop GeoNetworking 40 or geobroadcast 56, BTP 4
_EUROPEAN_SIDELINK = _SIDELINK | {"header_bytes": 59, "alert_header_bytes": 75}
# The fields' defaults are the `veins` preset.
_PRESETS: dict[str, dict[str, Any]] = {
    "etsi": {
        "tx_power_dbm": 23.0,
        "sensitivity_dbm": -85.0,
        "header_bytes": 82,  # MAC 26, LLC/SNAP 8, FCS 4, single-hop GeoNetworking 40, BTP 4
        "alert_header_bytes": 98,  # geobroadcast takes 56 in place of 40
        "category": "BE",
    },
    "lte-v2x": _EUROPEAN_SIDELINK,
    "j3161": _SIDELINK | {"tx_power_dbm": 20.0, "header_bytes": 20},  # layer 2 about 15, WSMP 5
    "nr-v2x": _EUROPEAN_SIDELINK,
}
_DOT11P_ONLY = (
    "bitrate_mbps", "cca_dbm", "cbr_dbm", "frame_error_curve", "congestion_control", "duty_limit",
)  # fmt: skip
DOT11P_PRESETS = ("veins", "etsi")
_ETSI_CONTROLS = ("reactive", "adaptive")
_BITRATES_MBPS = (3, 4.5, 6, 9, 12, 18, 24, 27)


class RadioSettings(Section):
    preset: Literal["veins", "etsi", "lte-v2x", "j3161", "nr-v2x"] = "veins"
    """802.11p as in stock Veins or in European ITS-G5, or one of three C-V2X sidelinks."""
    tx_power_dbm: float = Field(10 * math.log10(20), ge=-30, le=50)
    """Transmit power: 20 mW in `veins`, 20 dBm in `j3161`, and else 23 dBm."""
    bitrate_mbps: float = 6
    """One of 3, 4.5, 6, 9, 12, 18, 24 and 27."""
    noise_dbm: float = Field(-98, ge=-150, le=0)
    """The noise floor in 10 MHz, at one antenna."""
    sensitivity_dbm: float = Field(-110, ge=-150, le=0)
    """A frame this strong locks the receiver and makes the channel busy: -85 in `etsi`."""
    cca_dbm: float = Field(-65, ge=-150, le=0)
    """Summed power that makes the channel busy without a frame to lock on."""
    cbr_dbm: float | None = Field(None, ge=-150, le=0)
    """Summed power of frames that counts for the CBR. Without a value, all busy time counts."""
    interference_range: float = Field(2600, gt=0, le=20_000)
    """Metres beyond which a frame has no effect."""
    path_loss: Literal["free-space", "two-ray", "winner-b1"] = "free-space"
    """`two-ray` adds the ground's reflection. `winner-b1` is WINNER+ B1 with line of sight."""
    winner_height: float = Field(1, ge=0.1, le=100)
    """The antennas' effective height in metres, for `winner-b1`."""
    ground_permittivity: float = Field(1.02, ge=1, le=100)
    """The ground's relative permittivity, for `two-ray`."""
    shadowing_db: float = Field(0, ge=0, le=20)
    """The standard deviation of log-normal shadowing."""
    shadowing_hold: float = Field(0, ge=0, le=3600)
    """How long two stations keep their shadowing and blockage. At 0, each frame draws its own."""
    fading: Literal["none", "nakagami", "nakagami-capped"] = "none"
    """Drawn for each frame and receiver. `nakagami-capped` never raises the power, as in Veins."""
    nakagami_m: float | None = Field(None, ge=0.5, le=1000)
    """The fading's shape. Without a value, 1.5 below 80 m and 0.75 beyond."""
    vehicle_blockage: bool = False
    """Other vehicles may block the line of sight, drawn as on 3GPP TR 37.885's highway."""
    frame_error_curve: str | None = Field(None, max_length=10_000)
    """Frame error rates by Eb/N0 in dB, such as `5:1 10:0.4 15:0.01`, in place of NIST's model."""
    buildings: bool = True
    """Whether buildings attenuate."""
    wall_loss_db: float = Field(9, ge=0)
    """Loss for each wall crossed."""
    indoor_loss_db_per_m: float = Field(0.4, ge=0)
    """Loss for each metre inside a building."""
    antenna_gain_dbi: float = Field(0, ge=-30, le=30)
    """Each antenna's gain less its cable's loss. It counts at both ends of a link."""
    receive_antennas: int = Field(1, ge=1, le=4)
    """Antennas that a receiver combines, against noise and fading: 2 on the sidelink."""
    vehicle_antenna_height: float = Field(1.895, gt=0, le=100)
    """Metres."""
    rsu_antenna_height: float = Field(3, gt=0, le=100)
    """Metres, for every fixed station."""
    header_bytes: int = Field(10, ge=0, le=1000)
    """Added to each frame: 10 B in `veins`, 82 B in `etsi`."""
    alert_header_bytes: int | None = Field(None, ge=0, le=1000)
    """Added to an alert's frames in place of `header_bytes`: 98 B in `etsi`."""
    category: CategoryName = "VO"
    """The access category of everything but alerts: `BE` in `etsi`."""
    alert_category: CategoryName = "VO"
    """The access category of alerts."""
    queue_frames: int = Field(64, ge=1, le=10_000)
    """A station with this many frames waiting in a category refuses further messages for it."""
    stack_latency: float = Field(100e-6, ge=1e-6, le=0.01)
    """The least time from a cause to the action it leads to."""
    congestion_control: Literal["off", "reactive", "adaptive"] | str = "off"
    """Congestion control of periodic messages, after ETSI TS 102 687. A plugin can add one."""
    reactive_table: Literal["A.1", "A.2"] = "A.2"
    """TS 102 687's table for `reactive`. On a quiet channel, frames are 100 or 50 ms apart."""
    reactive_scales_wait: bool = False
    """A new `reactive` state scales the rest of a wait. If false, waits run from the last frame."""
    duty_limit: bool = False
    """Keep periodic messages within the airtime limits of ETSI EN 302 571."""

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return _PRESETS.get(str(given.get("preset")), {}) | given
        return given

    @field_validator("bitrate_mbps")
    @classmethod
    def _check_bitrate(cls, mbps: float) -> float:
        if mbps not in _BITRATES_MBPS:
            nearest = min(_BITRATES_MBPS, key=lambda rate: abs(rate - mbps))
            raise ValueError(f"802.11p has no rate of {mbps:g} Mbit/s; the nearest is {nearest}")
        return mbps

    @field_validator("frame_error_curve")
    @classmethod
    def _check_curve(cls, curve: str | None) -> str | None:
        return None if curve is None else format_curve(parse_curve(curve, "Eb/N0"))

    @model_validator(mode="after")
    def _check_carrier_sense(self) -> Self:
        if not self.is_sidelink and self.cca_dbm <= self.noise_dbm:
            raise ValueError(
                f"radio.cca_dbm ({self.cca_dbm:g}) must be above radio.noise_dbm "
                f"({self.noise_dbm:g}), or the channel is never idle"
            )
        return self

    @model_validator(mode="after")
    def _check_access_layer(self) -> Self:
        for name in _DOT11P_ONLY if self.is_sidelink else ():
            if name == "congestion_control" and self.congestion_control not in _ETSI_CONTROLS:
                continue  # a plugin's control takes the place of sidelink.rate_control
            if getattr(self, name) != RadioSettings.model_fields[name].default:
                raise ValueError(
                    f"radio.{name} belongs to 802.11p, and would do nothing under "
                    f"radio.preset={self.preset}. The sidelink's own keys are sidelink.*"
                )
        return self

    @property
    def is_sidelink(self) -> bool:
        return self.preset not in DOT11P_PRESETS

    @property
    def frame_error_points(self) -> list[tuple[float, float]]:
        """Pairs of Eb/N0 in dB and frame error rate; none for NIST's model."""
        return parse_curve(self.frame_error_curve, "Eb/N0") if self.frame_error_curve else []

    @property
    def tx_power_mw(self) -> float:
        return 10 ** (self.tx_power_dbm / 10)

    @property
    def bitrate_bps(self) -> int:
        return round(self.bitrate_mbps * 1e6)

    @property
    def max_propagation_ns(self) -> int:
        return math.ceil(self.interference_range / LIGHT_M_PER_S * NS_PER_S)
