"""A legacy receiver has a hybrid message as soon as it has the frames with its classical fields."""

import pqv2x
import pytest
from fleet_support import highway

MIXED = {"pqc_share": 0.5, "backend": "modelled", "signature": "ML-DSA-44"}
GATED = {"preset": "etsi", "congestion_control": "reactive", "reactive_table": "A.1"}


def mixed(encoding, **settings):
    security = MIXED | {"encoding": encoding}
    return highway("hybrid", 6, duration=4, security=security, radio=GATED, **settings)


@pytest.mark.parametrize("encoding", ["compact", "etsi", "wave"])
def test_only_pqc_receivers_wait_for_the_later_frames(encoding):
    outcome = mixed(encoding, output={"trace": True})
    messages, receptions = outcome["messages"], outcome["receptions"]
    split = messages.message[messages.frames > 1]
    heard = receptions[receptions.message.isin(split)]
    is_pqc = outcome.fleet.host.stations.pqc[heard.receiver]
    waits_s = heard.time - heard.made
    # The gate lets out one frame in 100 ms.
    assert waits_s[~is_pqc].max() < 0.05 < 0.1 < waits_s[is_pqc].min()
    assert outcome["verified_pdr_legacy"] > 0.95 > outcome["verified_pdr_pqc"]

    # Each message, and each pair of message and receiver, is still counted once.
    assert messages.message.is_unique and not heard.duplicated(["message", "receiver"]).any()
    assert outcome["neighbours"] == 5


def test_a_payload_of_two_frames_needs_both():
    outcome = mixed("compact", protocol={"payload": 2400})
    assert outcome["verified_pdr_legacy"] == 0 < outcome["pdr"]


def test_a_half_hybrid_fleet_in_europe_still_serves_its_legacy_vehicles(tmp_path):
    settings = {"security.scheme": "hybrid", "security.signature": "Falcon-512"}
    settings |= {"security.pqc_share": 0.5, "security.backend": "modelled", "traffic.vehicles": 20}
    # The second frame then comes 100 ms after the first, with every message.
    settings |= {"radio.reactive_table": "A.1", "security.certificate_interval": 0}
    settings["security.certificate_delivery"] = "whole"
    folder = pqv2x.run("europe", settings, out=tmp_path, report=False, progress=False)
    runs = pqv2x.load(folder, [])["runs"]
    assert runs.verified_pdr_legacy[0] > 0.93 > 0.7 > runs.verified_pdr_pqc[0]
