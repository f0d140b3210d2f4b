"""The Veins engine with veins_inet's hosts: UDP over INET's own 802.11 MAC and radio."""

from functools import partial

from pqv2x.engines import veins
from pqv2x.engines.veins import configuration
from pqv2x.engines.veins.configuration import IniValues, Stack
from pqv2x.engines.veins.installation import Installation, require_installation
from pqv2x.errors import InputError
from pqv2x.settings import RunSettings
from pqv2x.settings.stations import SecuritySettings
from pqv2x.tables import Cell
from pqv2x.traffic import Scenario


def _radio_values(settings: RunSettings, scenario: Scenario) -> IniValues:
    radio = settings.radio
    values: IniValues = {
        "**.rateSelection.dataFrameBitrate": f"{radio.bitrate_bps}bps",
        "**.radio.transmitter.power": f"{radio.tx_power_mw}mW",
        "**.radio.receiver.sensitivity": f"{radio.sensitivity_dbm}dBm",
        "**.radio.receiver.energyDetection": f"{radio.cca_dbm}dBm",
        "*.node[*].**.antenna.mobility.offsetZ": f"{radio.vehicle_antenna_height}m",
        "*.fixed[*].**.antenna.mobility.offsetZ": f"{radio.rsu_antenna_height}m",
        "*.radioMedium.backgroundNoise.power": f"{configuration.combined_noise_dbm(radio)}dBm",
        "*.radioMedium.mediumLimitCache.maxInterferenceRange": f"{radio.interference_range}m",
    }
    if radio.path_loss == "winner-b1":
        values["*.radioMedium.pathLoss.typename"] = '"pqv2x.oninet.WinnerB1PathLoss"'
        values["*.radioMedium.pathLoss.effectiveHeight"] = f"{radio.winner_height}m"
    if gains := configuration.link_gains(radio, radio.fading):
        values["*.radioMedium.analogModel.typename"] = '"pqv2x.oninet.LinkGainsAnalogModel"'
        values |= gains
    if radio.buildings and scenario.buildings:
        values["*.radioMedium.obstacleLoss.typename"] = '"pqv2x.oninet.BuildingLoss"'
    return values


INET = Stack(
    network="InetWorld",
    base_config="BridgedInet",
    make_target="inet",
    library="pqv2x_inet",
    radio_values=_radio_values,
    ned_folders=lambda found: [
        "inet",
        f"{found.veins_inet_root}/src/veins_inet",
        f"{found.inet_root}/src",
    ],
    image_folders=lambda found: [f"{found.inet_root}/images"],
)

run = partial(veins.launch, INET)


def nearest(settings: RunSettings) -> dict[str, Cell]:
    """Plain DCF has no categories. It is stored as VO, whose wait before a frame it shares."""
    values: dict[str, Cell] = {}
    if settings.radio.category != "VO" and not settings.radio.is_sidelink:
        values["radio.category"] = "VO"
    if settings.traffic.extrapolate:
        values["traffic.extrapolate"] = False
    return values


def check(settings: RunSettings) -> None:
    radio = settings.radio
    one_queue = "plain DCF has one queue: set it to VO"
    reasons = configuration.beyond_veins(settings) | {
        "radio.path_loss": radio.path_loss == "two-ray" and "it has free-space and winner-b1",
        "radio.category": radio.category != "VO" and not radio.is_sidelink and one_queue,
        "radio.alert_category": radio.alert_category != "VO" and one_queue,
        "security.fragment_bytes": settings.security.fragment_bytes
        != SecuritySettings().fragment_bytes
        and "its IP and MAC do the splitting",
        "traffic.extrapolate": settings.traffic.extrapolate and "its hosts move only at updates",
    }
    configuration.refuse("The inet engine", reasons, "Or use another engine.")
    _require_inet()


def versions() -> dict[str, str]:
    return veins.versions() | {"inet": _require_inet().inet_version}


def _require_inet() -> Installation:
    installation = require_installation()
    if problem := installation.inet_problem:
        where = "In the container image: " if installation.image else ""
        raise InputError(f"{where}{problem} Or use --engine veins, which needs no INET.")
    return installation
