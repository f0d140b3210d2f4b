"""The life-cycle budget, against sums worked out by hand."""

from pathlib import Path
from random import Random

import pytest
from pqv2x.crypto import Meter
from pqv2x.device import DeviceProfile
from pqv2x.security import load_plugin, registry
from pqv2x.security.clock import CLOCK_START_NS
from pqv2x.security.lifecycle import Evidence, budgets
from pqv2x.security.scheme_set import measuring_encoding
from pqv2x.settings import RunSettings

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
DEVICE = DeviceProfile.model_validate(
    {
        "format": 1,
        "name": "round numbers",
        "costs": {
            "ECDSA-P256": {"keygen": {"mean_us": 1000.0}},
            "Falcon-padded-512": {"keygen": {"mean_us": 40_000.0}},
            "SHA-256": {"hash": {"mean_us": 3.0}},
        },
    }
)
# A linked list's head, its week, three nested lists of one group each, and its count of entries.
CRL_FIELDS = 21 + 4 + (2 + 2) + (2 + 5) + (2 + 3) + 3


def of(scheme, encoding="wave", device=None, **security):
    security = {"scheme": scheme, "encoding": encoding, "signature": "Falcon-padded-512"} | security
    return budgets(
        RunSettings.model_validate({"security": security, "device": device or {}}), DEVICE
    )


def test_ecdsa_in_the_us_has_implicit_tickets_and_uploads_no_key():
    today, lean = of("ecdsa")
    assert (today.ticket_bytes, today.tickets_a_week, today.weeks_ahead) == (100, 20, 156)
    assert (today.download_bytes_a_week, today.upload_bytes_a_week) == (20 * 100, 0)
    assert today.storage_bytes == 3120 * 100 + 32
    assert (today.key_time_s_a_week, today.key_time_is_estimated) == (pytest.approx(0.02), False)
    assert today.trust_list_bytes == 11_962
    assert (today.crl_bytes, today.crl_is_standard) == (CRL_FIELDS + 10_000 * 33 + 64, True)
    assert lean.download_bytes_a_week == 20 * (33 + 9 + 4 + 9)


def test_ecdsa_in_europe_uploads_each_key_and_could_list_only_hashes():
    today, lean = of("ecdsa", "etsi")
    assert (today.download_bytes_a_week, today.upload_bytes_a_week) == (100 * 152, 100 * 33)
    assert today.storage_bytes == 1300 * 152 + 32
    assert (today.crl_bytes, today.crl_is_standard) == (21 + 5 + 4 + 13_000_000 * 15 + 64, False)
    assert lean.storage_bytes == 400 * 64 + 32


def test_a_hybrid_pays_for_both_keys_and_both_signatures():
    today, _ = of("hybrid")
    ticket_bytes = 167 + (3 + 897) + (3 + 666)
    assert today.download_bytes_a_week == 20 * ticket_bytes
    assert today.upload_bytes_a_week == 20 * 897
    assert today.key_time_s_a_week == pytest.approx(20 * (0.001 + 0.04))
    assert today.trust_list_bytes == 11_962 + 30 * (897 + 666) + 666
    assert today.crl_bytes == CRL_FIELDS + 10_000 * 33 + 64 + 666


def test_stride_needs_a_ticket_for_every_five_minutes():
    today, lean = of("stride")
    assert (today.tickets_a_week, today.ticket_bytes) == (7 * 24 * 12, 199)
    assert today.storage_bytes == 156 * 2016 * 199 + 32
    assert today.upload_bytes_a_week == lean.upload_bytes_a_week == 2016 * 32
    assert today.key_time_s_a_week == pytest.approx(2016 * (0.04 + (15_009 + 31) * 3e-6))
    assert today.trust_list_bytes == 11_962 + 30 * (412_160 + 96 - 32 - 64) + (96 - 64)
    assert not today.crl_is_standard
    assert lean.download_bytes_a_week == 2016 * (96 + 22)
    assert lean.storage_bytes == 4 * 2016 * (96 + 22) + 32


def test_tesla_also_downloads_the_signature_that_it_sends_in_shares():
    today, _ = of("tesla", "etsi")
    assert today.download_bytes_a_week == 2016 * (152 + 666)
    assert today.upload_bytes_a_week == 2016 * (33 + 32)


def test_the_settings_of_the_device_and_the_ca_count():
    today, _ = of("stride", device={"speed": 2}, ca_signature="Falcon-padded-512")
    assert today.key_time_s_a_week == pytest.approx(of("stride")[0].key_time_s_a_week / 2)
    assert today.trust_list_bytes == 11_962 + 30 * (897 + 666 - 96) + (666 - 64)
    assert of("pqc", signature="ML-DSA-44")[0].key_time_is_estimated


def test_a_plugin_declares_nothing():
    load_plugin(EXAMPLES / "compact_ca.py")
    today, lean = of("compact-ca", "compact")
    assert today.ticket_bytes == 54 + 897 + 96
    assert (today.upload_bytes_a_week, lean.download_bytes_a_week) == (100 * 897, 100 * 96)
    assert today.algorithms == "Falcon-padded-512 under OV-Is"


@pytest.mark.parametrize(
    ("scheme", "message", "alert"),
    [
        ("ecdsa", "CLASSICAL", "CLASSICAL"),
        ("pqc", "QUANTUM_SAFE", "QUANTUM_SAFE"),
        ("partially-hybrid", "CLASSICAL", "CLASSICAL"),
        ("zks", "CLASSICAL", "CLASSICAL"),  # its post-quantum signature is never sent
        ("tesla", "CLASSICAL", "CLASSICAL"),
        ("stride", "NONE", "QUANTUM_SAFE"),
        ("stride-hybrid", "CLASSICAL", "QUANTUM_SAFE"),
        ("chained", "NONE", "NONE"),  # it signs one message in ten
    ],
)
def test_only_a_signature_that_is_sent_is_evidence(scheme, message, alert):
    load_plugin(EXAMPLES / "chained.py")
    for encoding in ("compact", "etsi"):
        today, _ = of(scheme, encoding)
        assert (today.message_evidence, today.alert_evidence) == (
            Evidence[message],
            Evidence[alert],
        )


def test_a_scheme_without_certificates_has_no_budget():
    assert of("raw") == []


def test_a_lean_vehicle_can_rebuild_a_stride_ticket_from_its_seed_and_the_signature():
    """Under another key of the CA's, the same seed gives the same ticket up to the signature."""
    security = RunSettings.model_validate({"security": {"scheme": "stride"}}).security
    tickets = []
    for authority_seed in (1, 2):
        scheme = registry.scheme_type("stride")(security, Meter(True), 0, Random(authority_seed))
        measuring_encoding(security).admit(scheme, Random(0))
        tickets.append(scheme.enrol(CLOCK_START_NS, Random("seed")).certificate.encoded)
    assert tickets[0][:-96] == tickets[1][:-96] and tickets[0] != tickets[1]
