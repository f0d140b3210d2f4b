"""One run's settings as an OMNeT++ configuration, which extends the project's omnetpp.ini."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from pqv2x.device import DeviceProfile
from pqv2x.engines.veins.installation import Installation
from pqv2x.errors import InputError
from pqv2x.settings import RadioSettings, RunSettings
from pqv2x.streams import stream_seed
from pqv2x.traffic import Scenario
from pqv2x.traffic.network import read_bounds

CONFIG = "Run"
INI_FILE = "run.ini"
RESULT_FILE = "results.pqv2x"

_MARGIN_M = 50  # wide roads and parking bays reach beyond a network's boundary
_KERB_M = 12  # margin around the lanes, where a network's boundary is out of date
_MAX_OVERHANG_M = 100_000
_LONGEST_TIME_S = 9_000_000  # OMNeT++ counts picoseconds in 63 bits
_BUILDING = "pqv2x-building"  # not "building", or Veins would add SUMO's polygons a second time
_STREAMS = ("omnetpp", "mac", "decoding", "fading")  # in the order of omnetpp.ini's generators

# For each setting, why its value cannot be modelled. The reason is falsy if it can.
Reasons = dict[str, str | bool | None]
IniValues = dict[str, str | int]


@dataclass(frozen=True)
class Stack:
    """What differs between the network stacks that the model can give its stations."""

    network: str
    base_config: str
    """The section of the project's omnetpp.ini that a run extends."""
    make_target: str
    library: str
    radio_values: Callable[[RunSettings, Scenario], IniValues]
    ned_folders: Callable[[Installation], list[str]]
    """Besides the model's src and Veins' own. A relative path starts at the model."""
    image_folders: Callable[[Installation], list[str]]


def link_gains(radio: RadioSettings, fading: str) -> IniValues:
    """The parameters of the model's LinkGains module. Empty if it would change no signal."""
    is_random = radio.shadowing_db or radio.vehicle_blockage or fading != "none"
    if not (is_random or radio.antenna_gain_dbi):
        return {}
    values: IniValues = {
        "antennaGain": f"{radio.antenna_gain_dbi}dB",
        "shadowing": f"{radio.shadowing_db}dB",
        "shadowingHold": f"{radio.shadowing_hold}s",
        "vehicleBlockage": str(radio.vehicle_blockage).lower(),
        "fading": _quoted(fading),
        "receiveAntennas": radio.receive_antennas,
    }
    if radio.nakagami_m is not None:
        values |= dict.fromkeys(("nearShape", "farShape"), str(radio.nakagami_m))
    return {f"*.linkGains.{name}": value for name, value in values.items()}


def combined_noise_dbm(radio: RadioSettings) -> float:
    """Combining antennas raises the signal-to-noise ratio as less noise would."""
    return radio.noise_dbm - 10 * math.log10(radio.receive_antennas)


def _has_stock_fading(radio: RadioSettings) -> bool:
    return radio.fading == "nakagami-capped" and radio.receive_antennas == 1


def _veins_link_gains(radio: RadioSettings) -> IniValues:
    return link_gains(radio, "none" if _has_stock_fading(radio) else radio.fading)


def _radio_values(settings: RunSettings, _: Scenario) -> IniValues:
    radio = settings.radio
    return _veins_link_gains(radio) | {
        "*.node[*].veinsmobility.setHostSpeed": str(settings.traffic.extrapolate).lower(),
        "*.connectionManager.maxInterfDist": f"{radio.interference_range}m",
        "**.mac1609_4.txPower": f"{radio.tx_power_mw}mW",
        "**.mac1609_4.bitrate": f"{radio.bitrate_bps}bps",
        "**.phy80211p.minPowerLevel": f"{radio.sensitivity_dbm}dBm",
        "**.phy80211p.noiseFloor": f"{combined_noise_dbm(radio)}dBm",
        "**.phy80211p.ccaThreshold": f"{radio.cca_dbm}dBm",
        "**.phy80211p.analogueModels": 'xmldoc("propagation.xml", "//AnalogueModels")',
        "*.node[*].nic.phy80211p.antennaOffsetZ": f"{radio.vehicle_antenna_height}m",
        "*.fixed[*].nic.phy80211p.antennaOffsetZ": f"{radio.rsu_antenna_height}m",
    }


VEINS = Stack(
    network="BridgedWorld",
    base_config="Bridged",
    make_target="all",
    library="pqv2x",
    radio_values=_radio_values,
    ned_folders=lambda _: [],
    image_folders=lambda _: [],
)


def beyond_veins(settings: RunSettings) -> Reasons:
    radio = settings.radio
    return {
        "radio.preset": radio.is_sidelink and f"{radio.preset} is a sidelink; it has only 802.11p",
        "radio.frame_error_curve": bool(radio.frame_error_curve) and "it has only NIST's model",
        "traffic.radios": settings.traffic.radios == "everyone" and "it has no pedestrians",
        "traffic.begin": (settings.traffic.begin or 0) + (settings.duration or 0) > _LONGEST_TIME_S
        and f"its clock ends at {_LONGEST_TIME_S:,} s",
    }


def refuse(subject: str, reasons: Reasons, remedy: str) -> None:
    if refused := [f"{key} ({reason})" for key, reason in reasons.items() if reason]:
        raise InputError(f"{subject} cannot model this {', '.join(refused)}. {remedy}")


@dataclass(frozen=True)
class Playground:
    """Veins' coordinates: y points down, from a margin beyond the network's top left corner."""

    left_m: float
    top_m: float
    margin_m: int
    width_m: int
    height_m: int

    @classmethod
    def around(cls, settings: RunSettings, scenario: Scenario) -> "Playground":
        x_min, y_min, x_max, y_max = bounds = scenario.bounds
        overhangs_m = (bounds.overhang_m(fixed.x_m, fixed.y_m) for fixed in settings.fixed_stations)
        overhang_m = max(overhangs_m, default=0)
        roads_m = max(bounds.overhang_m(*corner) for corner in (scenario.extent or bounds).corners)
        if scenario.net and (roads_m > _MAX_OVERHANG_M or read_bounds(scenario.net) is None):
            raise InputError(
                f"Veins takes its origin from the convBoundary in {scenario.net}, which is missing "
                "or far from the roads. Save the network again with netconvert."
            )
        if overhang_m > _MAX_OVERHANG_M:
            raise InputError(
                f"An rsu or the attacker stands {overhang_m:,.0f} m outside the road network, and "
                f"on Veins the limit is {_MAX_OVERHANG_M:,} m."
            )
        margin = max(_MARGIN_M + math.ceil(overhang_m), _KERB_M + math.ceil(roads_m))
        width, height = (math.ceil(side) + 2 * margin for side in (x_max - x_min, y_max - y_min))
        return cls(x_min - margin, y_max + margin, margin, width, height)

    def place(self, x_m: float, y_m: float) -> tuple[float, float]:
        return float(x_m - self.left_m), float(self.top_m - y_m)


@dataclass(frozen=True)
class Peers:
    sumo_port: int
    service_address: str
    key_file: str


def write_configuration(
    folder: Path,
    stack: Stack,
    settings: RunSettings,
    profile: DeviceProfile,
    scenario: Scenario,
    peers: Peers,
) -> None:
    radio, playground = settings.radio, Playground.around(settings, scenario)
    (folder / "settings.json").write_text(settings.model_dump_json(), encoding="utf-8")
    (folder / "profile.json").write_text(profile.model_dump_json(), encoding="utf-8")
    ElementTree(_propagation(radio, scenario, playground)).write(folder / "propagation.xml")
    values = {
        f"seed-{number}-mt": stream_seed(settings.seed, purpose) % 2**31
        for number, purpose in enumerate(_STREAMS)
    } | {
        "cmdenv-status-frequency": "0.25s",
        "cmdenv-performance-display": "false",
        "cmdenv-autoflush": "true",
        # Otherwise these go beside the model, which is shared and may be read-only.
        "output-scalar-file": "omnetpp.sca",
        "output-vector-file": "omnetpp.vec",
        "*.bridge.*.scalar-recording": "true",
        "**.scalar-recording": "false",
        "**.statistic-recording": "false",
        "**.param-recording": "false",
        "*.playgroundSizeX": f"{playground.width_m}m",
        "*.playgroundSizeY": f"{playground.height_m}m",
        "*.manager.margin": playground.margin_m,
        "*.manager.commandLine": '""',
        "*.manager.port": peers.sumo_port,
        "*.manager.connectAt": f"{scenario.begin_s}s",
        "*.manager.updateInterval": f"{settings.traffic.update_interval}s",
        "*.manager.silentClasses": _quoted(" ".join(sorted(scenario.silent_classes))),
        "*.manager.equippedShare": repr(scenario.equipment.share),
        "*.manager.equipmentKey": scenario.equipment.key,
        "*.manager.alwaysEquipped": _quoted(" ".join(sorted(scenario.equipment.always))),
        "*.bridge.service": _quoted(peers.service_address),
        "*.bridge.keyFile": _quoted(peers.key_file),
        "*.bridge.settings": 'readFile("settings.json")',
        "*.bridge.profile": 'readFile("profile.json")',
        "*.bridge.resultFile": _quoted(RESULT_FILE),
        "*.obstacles.obstacles": 'xmldoc("propagation.xml", "//obstacles")',
    }
    if radio.cbr_dbm is not None:
        values["**.cbrThreshold"] = f"{radio.cbr_dbm}dBm"
    values |= stack.radio_values(settings, scenario)
    lines = [f"[Config {CONFIG}]", f"extends = {stack.base_config}"]
    lines += [f"{key} = {value}" for key, value in values.items()]
    (folder / INI_FILE).write_text("\n".join(lines) + "\n", encoding="utf-8")


def _quoted(text: str) -> str:
    """A NED string, in which nothing can end the line or start an ini variable."""
    plain = b" /:._-"
    spelt = (
        chr(byte) if bytes([byte]).isalnum() or byte in plain else f"\\x{byte:02x}"
        for byte in text.encode()
    )
    return f'"{"".join(spelt)}"'


def _propagation(radio: RadioSettings, scenario: Scenario, playground: Playground) -> Element:
    root = Element("propagation")
    models = SubElement(root, "AnalogueModels")

    def add_model(name: str, *, lazy: bool, **parameters: float | bool) -> None:
        model = SubElement(models, "AnalogueModel", type=name, thresholding=str(lazy).lower())
        for key, value in parameters.items():
            kind = "bool" if isinstance(value, bool) else "double"
            SubElement(model, "parameter", name=key, type=kind, value=str(value).lower())

    if radio.path_loss == "two-ray":
        add_model(
            "TwoRayInterferenceModel", lazy=False, DielectricConstant=radio.ground_permittivity
        )
    elif radio.path_loss == "winner-b1":
        add_model("WinnerB1", lazy=True, effectiveHeight=radio.winner_height)
    else:
        add_model("SimplePathlossModel", lazy=True)
    if _veins_link_gains(radio):
        add_model("LinkGains", lazy=False)
    if _has_stock_fading(radio):
        fixed_m = radio.nakagami_m is not None
        add_model("NakagamiFading", lazy=False, constM=fixed_m, m=radio.nakagami_m or 0.0)
    if radio.buildings and scenario.buildings:
        add_model("SimpleObstacleShadowing", lazy=True)

    obstacles = SubElement(root, "obstacles")
    losses = {
        "db-per-cut": str(radio.wall_loss_db),
        "db-per-meter": str(radio.indoor_loss_db_per_m),
    }
    SubElement(obstacles, "type", losses, id=_BUILDING)
    for number, corners in enumerate(scenario.buildings):
        shape = " ".join("{},{}".format(*playground.place(x, y)) for x, y in corners)
        SubElement(obstacles, "poly", id=str(number), type=_BUILDING, color="#F00", shape=shape)
    return root
