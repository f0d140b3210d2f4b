"""`pqv2x serve`, as a real process, over real sockets."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest
import zmq
from pqv2x import crypto
from pqv2x.bundled import OMNETPP_PROJECT as PROJECT
from pqv2x.bundled import SUMO_SCENARIOS
from pqv2x.device.profile import BUILT_IN_FOLDER
from pqv2x.engines.veins.result_file import records
from pqv2x.errors import InputError, RunError
from pqv2x.service import private, server, wire
from pqv2x.service.client import Client
from pqv2x.service.keys import read_keys, service_keys
from pqv2x.tables import TABLES
from veins_support import PQV2X, eventually, is_running, serving

HERE = Path(__file__).parent
RURAL = json.dumps({"scenario": "rural"})


@pytest.fixture(scope="module")
def service():
    with serving() as running:
        yield running


@pytest.fixture
def session(service):
    with Client(service[1]).open() as client:
        yield client


@pytest.fixture(scope="module")
def cpp_client(tmp_path_factory):
    if not shutil.which("g++") or not Path("/usr/include/msgpack.hpp").exists():
        pytest.skip("needs g++, libzmq3-dev and libmsgpack-cxx-dev")
    program = tmp_path_factory.mktemp("client") / "client"
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", f"-I{PROJECT}/client"]
    subprocess.run(["g++", *flags, HERE / "client.cc", "-o", program, "-lzmq"], check=True)
    return program


def refusal(client, op, **fields):
    with pytest.raises(wire.RequestError) as error:
        client.call(op, **fields)
    return f"{error.value.fault}: {error.value}"


def process_of(service, client):
    port = server.split_address(client.address)[1]
    client.call("configure", seed=1)
    (process,) = (
        child
        for child in psutil.Process(service.pid).children(recursive=True)
        if is_running(child) and any(c.laddr.port == port for c in child.net_connections())
    )
    return process


def test_a_recorded_veins_exchange_gets_the_same_answers(session):
    """If the fleet changes on purpose, run record_exchange.py."""
    exchange = list(records(HERE / "rural-exchange.pqv2x"))
    for request, recorded in zip(exchange[::2], exchange[1::2], strict=True):
        reply = session.call(**request)
        assert reply.get("actions") == recorded.get("actions")
        assert reply.get("next_timer_ns") == recorded.get("next_timer_ns")
        for table, rows in reply.get("tables", {}).items():
            assert {len(row) for row in rows} == {len(TABLES[table].columns)}
    assert {"messages", "delivery"} <= reply["tables"].keys()
    for column in ("frames_received", "alerts_accepted", "alerts_rejected", "lane_changes"):
        assert reply["summary"][column] == recorded["summary"][column] > 0


def test_signatures_are_real_seeded_and_charged(session):
    def sign():
        session.call("configure", seed=7, profile="cohda-mk6c")
        pair = session.call("keygen", algorithm="dilithium2")
        keys = {name: pair[name] for name in ("public_key", "secret_key")}
        return keys, session.call("sign", algorithm="dilithium2", message=b"hello", **keys)

    keys, signed = sign()
    assert crypto.signature("dilithium2").verify(keys["public_key"], b"hello", signed["signature"])
    assert signed["time_ns"] > 0
    assert sign() == (keys, signed)
    session.call("configure", seed=7, profile="ideal")
    assert session.call("keygen", algorithm="ML-KEM-512")["time_ns"] == 0


def test_the_cpp_client_performs_every_operation(service, cpp_client):
    done = subprocess.run([cpp_client, service[1]], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == [
        "signature 2420 valid 1 altered 0 charged 1",
        "ciphertext 1088 agreed 1",
        "proof 640 valid 1 moved 0",
        "unknown algorithm refused",
    ]


def test_bad_requests_get_errors_and_disturb_nobody(service, session):
    session.call("start", settings=RURAL)
    bad = {
        "malformed": [b"\xc1 not MessagePack"],
        "version": [wire.encode({"version": 99, "op": "open"})],
        "oversized": [bytes(wire.MAX_REQUEST_BYTES + 1)],
        "refused": [wire.encode({"version": 1, "op": "finish", "token": b"guess", "now_ns": 0})],
    }
    for address in (service[1], session.address):
        with Client(address) as stranger:
            assert [stranger.exchange(*parts)["error"] for parts in bad.values()] == list(bad)
            assert stranger.exchange(b"two", b"parts")["error"] == "malformed"
    assert session.call("advance", now_ns=5, events=[])["actions"] == []


def test_the_parts_of_a_request_are_bounded_in_sum():
    with serving() as (service, address), Client(address, timeout_s=0) as sender:
        closed = sender._requests.get_monitor_socket(zmq.EVENT_DISCONNECTED)
        sender._requests.send_multipart([bytes(100 << 20)] * 12, copy=False)
        assert closed.poll(60_000)
        with Client(address) as other:
            assert other.call("hello")["sessions"] == 0
        peak_kib = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{service.pid}/status").read_text())[1]
        assert int(peak_kib) << 10 < 3 * wire.MAX_TRANSPORT_BYTES
        sender._requests.disable_monitor()
        closed.close()


def test_calls_out_of_order_are_refused_and_lose_nothing(session):
    assert "Send `start` first" in refusal(session, "advance", now_ns=0, events=[])
    assert "invalid: seed" in refusal(session, "start", settings='{"seed": -1}')
    session.call("start", settings=RURAL)
    session.call("advance", now_ns=10, events=[])
    assert "outside 10 to" in refusal(session, "advance", now_ns=9, events=[])
    assert "outside 10 to" in refusal(session, "advance", now_ns=2**61, events=[])
    for event, complaint in [
        (["Left", 21, 0], "does not belong"),
        (["Joined", 15, 2**31, "car", False, 0, 0], "next number is 0"),
        (["Moved", 15, bytes(4), *[b""] * 4], "differ in length"),
        (["Received", 15, 0, b"\xff" * 4], "has not joined"),
        (["Joined", 15, 0, "car", False, 0, float("nan")], "not a finite number"),
        (["Joined", 15, 0, "car", False, -2e9, 0], "within ±1,000,000,000"),
        (["Moved", 15, bytes(4), b"\x7f" * 8, *[bytes(8)] * 3], "within ±1,000,000,000"),
        (["Moved", 15, bytes(4), b"\xff" * 8, *[bytes(8)] * 3], "not a finite number"),
        (["Released", 15, 0, 2**63 - 1], "airtime_ns is"),
        (["Released", 15, 0, -1], "airtime_ns is"),
        (["Received", 15, 0, b"", -1], "no count"),
        (["Sensed", 15, bytes(4), bytes(8), b"\xff" * 8, *[bytes(8)] * 3], "below 0"),
        (["Sensed", 15, bytes(4), b"\1" * 8, *[bytes(8)] * 4], "longer than the run"),
        (["Moved", 15, bytes(4), *[bytes(8)] * 3, b"\xff" * 8], "not a finite number"),
        (["Moved", 15, bytes(8), *[bytes(16)] * 4], "rising order"),
        (["Left", 15, -1], "has not joined"),
        (["Released", 15, 0, 1], "not queued"),
        (["Received", 15, 0, b""], "not on air"),
    ]:
        assert complaint in refusal(session, "advance", now_ns=20, events=[event])
    assert session.call("finish", now_ns=20)["summary"]["frames_sent"] == 0
    assert "has finished" in refusal(session, "finish", now_ns=20)


def test_plain_beacons_run_ahead_on_a_promise_that_is_then_held_to(session):
    beacons = {"protocol": {"name": "awareness"}, "security": {"scheme": "none"}}
    session.call("start", settings=json.dumps({"scenario": "rural", **beacons}))
    car = ["Joined", 0, 0, "car", False, 0.0, 0.0]
    reply = session.call("advance", now_ns=0, events=[car], quiet_until_ns=10**9)
    assert len(reply["actions"]) == 10 and reply["next_timer_ns"] >= 10**9
    with pytest.raises(wire.RequestError, match="breaks the promise"):
        session.call("advance", now_ns=10**9, events=[["Left", 10**9 - 1, 0]])
    assert session.call("advance", now_ns=10**9, events=[["Left", 10**9, 0]])["actions"] == []


def test_no_path_from_a_peer_is_opened(session):
    profile = str(BUILT_IN_FOLDER / "ideal.toml")
    scenario = str(SUMO_SCENARIOS / "rural/rural.sumocfg")
    assert Path(profile).is_file() and Path(scenario).is_file()
    assert "built-in device profile" in refusal(session, "configure", seed=1, profile=profile)
    by_path = json.dumps({"device": {"profile": profile}})
    assert "built-in device profile" in refusal(session, "start", settings=by_path)
    by_path = json.dumps({"scenario": scenario})
    assert "opens no scenario file" in refusal(session, "start", settings=by_path)


def test_a_stalled_or_dead_session_leaves_the_others_running(service, session):
    with Client(service[1]).open() as other:
        process = process_of(service[0], other)
        process.suspend()
        try:
            session.call("start", settings=RURAL)
        finally:
            process.kill()
    assert "actions" in session.call("advance", now_ns=1, events=[])
    with Client(service[1]).open() as newcomer:
        assert newcomer.call("keygen", algorithm="ECDSA-P256")["public_key"]


def test_sessions_end_with_their_client_and_with_the_service():
    with serving("--max-sessions", 1) as (service, address):
        with Client(address).open() as client, Client(address) as late:
            process = process_of(service, client)
            assert "full" in refusal(late, "open")
        eventually(lambda: not is_running(process))
        with Client(address) as client:
            eventually(lambda: client.call("hello")["sessions"] == 0)
            process_of(service, client.open())
            family = psutil.Process(service.pid).children(recursive=True)
            service.kill()
            eventually(lambda: not any(map(is_running, family)))


def test_a_private_service_answers_and_ends():
    service = private.take([])
    try:
        with Client(service.wait_for_address()).open() as session:
            assert len(session.call("keygen", algorithm="ML-KEM-512")["public_key"]) == 800
    finally:
        service.end()
    assert service.process.poll() is not None


def test_a_wider_address_needs_keys_or_consent():
    with pytest.raises(InputError, match="--keys FOLDER"):
        server.listen("tcp://*:0", wider_allowed=False)


@pytest.mark.parametrize("address", ["5890", "ipc:///tmp/x", "tcp://127.0.0.1:99999", "tcp://[:1"])
def test_bad_addresses_are_named(address):
    with pytest.raises(InputError, match="tcp://HOST:PORT"):
        server.split_address(address)


def test_curve_admits_only_the_key_holder(tmp_path, cpp_client):
    with serving("--keys", tmp_path / "keys") as (_, address):
        key_file = tmp_path / "keys" / "client.keys"
        assert key_file.stat().st_mode & 0o077 == 0
        keys = read_keys(key_file)
        service_keys(tmp_path / "other")
        impostor = read_keys(tmp_path / "other" / "client.keys")._replace(peer=keys.peer)
        with Client(address, keys).open() as client:
            client.call("configure", seed=1)
            for door, held in [(address, None), (address, impostor), (client.address, impostor)]:
                with Client(door, held, timeout_s=0.3) as outsider, pytest.raises(RunError):
                    outsider.call("hello")

        key_file.write_bytes(b"\xef\xbb\xbf" + key_file.read_bytes().replace(b"\n", b" \r\n"))
        holder = {"PQV2X_SERVICE_KEYS": str(key_file)}
        assert subprocess.run([cpp_client, address], env=holder).returncode == 0
        assert subprocess.run([PQV2X, "doctor", "--service", address], env=holder).returncode == 0
        turned_down = subprocess.run([cpp_client, address], capture_output=True, text=True, env={})
        assert "PQV2X_SERVICE_KEYS" in turned_down.stderr
