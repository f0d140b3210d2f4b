"""How often should a vehicle send its post-quantum certificate?

Sending it often loads the channel, and sending it seldom leaves new neighbours unverified. This
study sweeps the interval, and compares each with ETSI's one second on the same seeds.

    python examples/certificate_interval.py [--scenario my.sumocfg] [--small]
"""

import argparse

import pqv2x

INTERVAL = "security.certificate_interval"
ETSI_INTERVAL_S = 1

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("--scenario", default="highway", help="a SUMO configuration")
parser.add_argument("--out", default="results/certificate-interval")
parser.add_argument("--small", action="store_true", help="a few short runs, with no report")
arguments = parser.parse_args()

settings = {
    "scenario": arguments.scenario,
    "security.scheme": "pqc",
    "security.signature": "Falcon-512",
    "security.certificate_requests": False,
    INTERVAL: [0, 0.2, 0.5, ETSI_INTERVAL_S, 2],
    "seed": range(1, 6),
}
if arguments.small:
    settings |= {INTERVAL: [0, ETSI_INTERVAL_S], "seed": [1, 2], "duration": 2}
    if arguments.scenario == "highway":
        settings["traffic.vehicles"] = 10

folder = pqv2x.run("free-space", settings, out=arguments.out, report=not arguments.small)
runs = pqv2x.load(folder, tables=[])["runs"]

table = runs.groupby(INTERVAL)[
    ["message_bytes", "cbr", "verified_pdr", "first_verified_p50"]
].mean()
by_seed = runs.pivot(index="seed", columns=INTERVAL, values="verified_pdr")
gains = by_seed.sub(by_seed[ETSI_INTERVAL_S], axis="index")
table["gain"], table["gain_standard_error"] = gains.mean(), gains.sem()
print(table.to_string(float_format="{:.3f}".format))
