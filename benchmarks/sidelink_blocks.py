"""Prints the subchannels that each signature's shortest CAM or BSM takes on a sidelink.

Each cell is with a digest, then with a certificate. A message that needs several blocks shows each.
"""

import argparse

from pqv2x import crypto
from pqv2x.security.sizes import measure_packets
from pqv2x.settings import RunSettings
from pqv2x.settings.stations import SecuritySettings
from pqv2x.station.link import SIDELINK_HEADER_BYTES, sidelink_pool

ENCODINGS = {"j3161": "wave", "lte-v2x": "etsi", "nr-v2x": "etsi"}
MOST_SHOWN = 4


def cell(preset: str, size_bytes: int) -> str:
    pool = sidelink_pool(RunSettings.model_validate({"radio": {"preset": preset}}))
    widths = [block[1] for block in pool.blocks(size_bytes + SIDELINK_HEADER_BYTES)]
    return "+".join(map(str, widths)) if len(widths) <= MOST_SHOWN else f"{len(widths)} blocks"


def row(scheme: str, signature: str) -> str:
    cells = []
    for preset, encoding in ENCODINGS.items():
        security = SecuritySettings(
            scheme=scheme, signature=signature, encoding=encoding, backend="modelled"
        )
        sizes = [sum(packets) for packets in measure_packets(security)[:2]]
        if not cells:
            cells.append(", ".join(map(str, sizes)))
        cells.append(", ".join(cell(preset, size) for size in sizes))
    return f"| {signature} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("signatures", nargs="+", metavar="SIGNATURE")
    parser.add_argument("--scheme", default="pqc")
    given = parser.parse_args()
    print(f"| signature | BSM, B | {' | '.join(ENCODINGS)} |\n|---|{'--:|' * 4}")
    for name in given.signatures:
        signature = crypto.signature(name, True)
        print(row(given.scheme if signature.quantum_safe else "ecdsa", signature.name))


if __name__ == "__main__":
    main()
