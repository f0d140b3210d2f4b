"""The engine that carries frames through OMNeT++ and Veins, with the fleet in the service."""

import os
import sys
from collections.abc import Callable
from functools import partial

from pqv2x.device import DeviceProfile
from pqv2x.engines import EngineOptions
from pqv2x.engines.veins import configuration
from pqv2x.engines.veins.configuration import VEINS, Stack
from pqv2x.engines.veins.cosimulation import Cosimulation
from pqv2x.engines.veins.installation import Installation, require_installation
from pqv2x.engines.veins.model import compiled_model
from pqv2x.engines.veins.result_file import read_results
from pqv2x.engines.veins.window import prepare_window
from pqv2x.errors import RunError
from pqv2x.service.keys import KEYS_VARIABLE
from pqv2x.settings import RunSettings
from pqv2x.tables import Summary, TableSink
from pqv2x.traffic import Scenario


def check(settings: RunSettings) -> None:
    configuration.refuse("Veins", configuration.beyond_veins(settings), "Use --engine embedded.")
    require_installation()


def versions() -> dict[str, str]:
    """What results depend on besides pqv2x itself."""
    installation = require_installation()
    return {"omnetpp": installation.omnetpp_version, "veins": installation.veins_version}


def launch(
    stack: Stack,
    settings: RunSettings,
    profile: DeviceProfile,
    scenario: Scenario,
    sink: TableSink,
    progress: Callable[[float], None],
    options: EngineOptions,
) -> Summary:
    """One run on OMNeT++, from its settings to its tables."""
    folder = options.work_folder
    variables = {
        KEYS_VARIABLE: "",  # the configuration names the keys, where any are needed
        # With ZeroMQ's thread, malloc takes a lock. A larger per-thread cache avoids that.
        "GLIBC_TUNABLES": "glibc.malloc.tcache_count=4096",
    }
    if options.gui:
        if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
            raise RunError("Qtenv needs a display, and DISPLAY is not set.")
        variables |= prepare_window(folder, stack.network, settings, scenario)
    installation = require_installation()
    words = _opp_run(stack, installation, options.gui)
    with Cosimulation(scenario, options) as cosimulation:
        peers = cosimulation.start_peers()
        configuration.write_configuration(folder, stack, settings, profile, scenario, peers)
        command = installation.command(folder, words, **variables)
        results = cosimulation.run(command, installation.grace_s, progress)
    summary = read_results(results, sink)
    results.unlink()
    return summary


run = partial(launch, VEINS)


def _opp_run(stack: Stack, installation: Installation, gui: bool) -> list[str]:
    model, veins = compiled_model(installation, stack), installation.veins_root
    ned_folders = ["src", f"{veins}/src/veins", *stack.ned_folders(installation)]
    image_folders = [f"{veins}/images", *stack.image_folders(installation)]
    return [
        "opp_run_release",
        *("-u", "Qtenv" if gui else "Cmdenv", "-c", configuration.CONFIG, "-r", "0"),
        *("-l", f"{model}/out/{stack.library}"),
        *("-n", ";".join(str(model / folder) for folder in ned_folders)),
        f"--image-path={';'.join(image_folders)}",
        *("-f", f"{model}/simulations/omnetpp.ini", "-f", configuration.INI_FILE),
    ]
