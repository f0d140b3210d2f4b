"""Run unmodified Veins with its sample application's beacons, and print one line of JSON.

    python benchmarks/stock_veins.py highway-100.sumocfg --payload 300 --seconds 10 --seed 1

None of pqv2x's C++ is loaded. Times cover OMNeT++ and SUMO, from launch to exit.
"""

import argparse
import collections
import json
import os
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil
from pqv2x import traffic
from pqv2x.engines.veins.installation import require_installation
from pqv2x.processes import Child
from pqv2x.settings import RunSettings
from pqv2x.traffic.session import reserved_port, start_sumo

NETWORK = """
import org.car2x.veins.base.connectionManager.ConnectionManager;
import org.car2x.veins.base.modules.BaseWorldUtility;
import org.car2x.veins.modules.mobility.traci.TraCIScenarioManager;
import org.car2x.veins.modules.obstacle.ObstacleControl;
import org.car2x.veins.modules.world.annotations.AnnotationManager;
import org.car2x.veins.nodes.Car;

network Stock
{
    submodules:
        obstacles: ObstacleControl;
        annotations: AnnotationManager;
        connectionManager: ConnectionManager;
        world: BaseWorldUtility;
        manager: TraCIScenarioManager;
        node[0]: Car;
}
"""

RADIO = """<root>
  <AnalogueModel type="SimplePathlossModel" thresholding="true"/>
  {shadowing}
  <obstacles><type id="building" db-per-cut="9" db-per-meter="0.4"/></obstacles>
  <Decider type="Decider80211p">
    <parameter name="centerFrequency" type="double" value="5.89e9"/>
  </Decider>
</root>
"""
SHADOWING = '<AnalogueModel type="SimpleObstacleShadowing" thresholding="true"/>'

INI = """[General]
network = Stock
sim-time-limit = {seconds}s
seed-set = {seed}
cmdenv-express-mode = true
output-scalar-file = stock.sca
**.vector-recording = false
**.statistic-recording = false
**.param-recording = false
*.world.playgroundSizeX = {width}m
*.world.playgroundSizeY = {height}m
*.world.playgroundSizeZ = 50m
*.obstacles.obstacles = xmldoc("radio.xml", "//obstacles")
*.manager.host = "127.0.0.1"
*.manager.port = {port}
*.manager.updateInterval = 0.1s
*.manager.autoShutdown = false
*.connectionManager.sendDirect = true
*.connectionManager.maxInterfDist = 2600m
**.mac1609_4.useServiceChannel = false
**.mac1609_4.txPower = 20mW
**.mac1609_4.bitrate = 6Mbps
**.phy80211p.minPowerLevel = -110dBm
**.phy80211p.useNoiseFloor = true
**.phy80211p.noiseFloor = -98dBm
**.phy80211p.usePropagationDelay = true
**.phy80211p.decider = xmldoc("radio.xml")
**.phy80211p.analogueModels = xmldoc("radio.xml")
**.applType = "MyVeinsApp"
**.appl.headerLength = 80bit
**.appl.sendBeacons = true
**.appl.beaconInterval = 0.1s
**.appl.beaconLengthBits = {bits}bit
**.veinsmobility.x = 0
**.veinsmobility.y = 0
**.veinsmobility.z = 0
"""
MARGINS_M = 50


class Stock(NamedTuple):
    wall_s: float
    cpu_s: float
    frames_sent: int
    frames_received: int
    cbr: float
    lost_bit_errors: int
    lost_while_sending: int


def children_cpu_s() -> float:
    times = os.times()
    return times.children_user + times.children_system


def run_stock(scenario_file: str, payload: int, seconds: float, seed: int) -> Stock:
    installation = require_installation()
    veins = installation.veins_root
    words = ["opp_run_release", "-u", "Cmdenv", "-l", f"{veins}/src/veins"]
    words += ["-n", f".;{veins}/src/veins"]
    settings = RunSettings(scenario=scenario_file, duration=seconds, seed=seed, rsu=(), accident=())
    with tempfile.TemporaryDirectory() as name, reserved_port() as port:
        folder = Path(name)
        scenario = traffic.prepare(traffic.resolve(settings), folder)
        x_min, y_min, x_max, y_max = scenario.bounds
        size = {"width": x_max - x_min + MARGINS_M, "height": y_max - y_min + MARGINS_M}
        ini = INI.format(seconds=seconds, seed=seed, port=port, bits=8 * payload, **size)
        (folder / "omnetpp.ini").write_text(ini)
        (folder / "Stock.ned").write_text(NETWORK)
        shadowing = SHADOWING if scenario.buildings else ""
        (folder / "radio.xml").write_text(RADIO.format(shadowing=shadowing))

        log, wall_s, cpu_s = folder / "omnetpp.log", time.perf_counter(), children_cpu_s()
        with start_sumo(scenario, port) as sumo:
            # Veins sleeps for a second if SUMO is not listening yet, which would flatter us.
            while sumo.poll() is None and not psutil.Process(sumo.pid).net_connections():
                time.sleep(0.01)
            command = installation.command(folder, words)
            with Child.logging_to(log, command) as omnetpp:
                if omnetpp.wait():
                    raise SystemExit(log.read_text(errors="replace"))
        wall_s, cpu_s = time.perf_counter() - wall_s, children_cpu_s() - cpu_s
        sums = summed_scalars(folder / "stock.sca")
    return Stock(
        wall_s,
        cpu_s,
        frames_sent=round(sums["SentPackets"]),
        frames_received=round(sums["ReceivedBroadcasts"]),
        cbr=sums["totalBusyTime"] / (sums["stopTime"] - sums["startTime"]),
        lost_bit_errors=round(sums["SNIRLostPackets"]),
        lost_while_sending=round(sums["RXTXLostPackets"]),
    )


def summed_scalars(path: Path) -> dict[str, float]:
    sums: dict[str, float] = collections.defaultdict(float)
    for line in path.read_text().splitlines():
        if line.startswith("scalar "):
            *_, name, value = line.split()
            sums[name] += float(value)
    return sums


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", help="a .sumocfg file, or a built-in name")
    parser.add_argument("--payload", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    print(json.dumps(run_stock(given.scenario, given.payload, given.seconds, given.seed)._asdict()))
