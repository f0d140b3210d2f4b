"""Makes docs/stride-vectors.json, with real cryptography."""

import json
from pathlib import Path

from pqv2x.protocols import CAM
from scheme_bench import ALERT, MS, PQC
from stride_support import Drive, edited

PATH = Path(__file__).resolve().parents[1] / "docs/stride-vectors.json"


def vectors():
    drive, heard = Drive(backend="real", ca_signature="Falcon-padded-512"), []

    def hear(what, data, type=CAM):
        drive.hear(data, type=type)
        heard.append((what, type, drive.host.clock_ns(PQC), data))

    def cam(slots=1, **options):
        return drive.cam(slots, lost=True, **options)

    hear("a stranger's first message, with its ticket", cam())
    hear("the next slot's", cam())
    hear("braking at 8 m/s2", cam(2, faster_m_per_s=-1.6))
    cam(3), cam(3)
    hear("after two lost messages", cam(2))
    true = cam()
    slower = drive.with_best_values(edited(true, faster_m_per_s=-0.5), true)
    hear("altered: 0.5 m/s slower, with each value hashed down where it can be", slower)
    hear("altered: 3 m to the north", edited(true, north_m=3))
    hear("altered: 0.5 m to the north, which is within the bound", edited(true, north_m=0.5))
    hear("the true message, after that copy", true)
    drive.y_m += 3.2
    true = cam(10)
    hear("altered: a jump of 3.2 m is hidden", edited(true, north_m=-3.2))
    hear("the true message, whose reach does not cover its base", true)
    hear("a second CAM in that slot, without values", cam(0, text=b"again"))
    hear("a second later", cam(10))
    late = cam()
    drive.now_ns += 95 * MS
    hear("it arrives too late in its slot", late)
    drive.now_ns += 5 * MS
    hear("an alert", drive.make(type=ALERT, with_certificate=True), ALERT)
    drive.x_m += drive.speed_m_per_s / 10
    hear("the last, whose key never comes", cam())
    return {
        "ca_algorithm": "Falcon-padded-512",
        "ca_public_key": drive.scheme.authority["signing"].public.hex(),
        "clock_bound_ns": 10 * MS,
        "max_age_ns": 2000 * MS,
        "messages": [
            {
                "what": what,
                "type": type.name,
                "arrival_ns": arrival_ns,
                "motion_at_once": drive.has_motion(data),
                "confirmed": drive.has_whole(data),
                "bytes": data.hex(),
            }
            for what, type, arrival_ns, data in heard
        ],
    }


if __name__ == "__main__":
    PATH.write_text(json.dumps(vectors(), indent=1) + "\n", "utf-8")
