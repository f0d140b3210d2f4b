"""The output of liboqs' speed_sig and speed_kem as a device profile. The figures are made up."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pqv2x.device import Timing, load_profile
from pqv2x.errors import InputError

TITLES = ("Operation", "Iterations", "Total time (s)", "Time (us): mean", "pop. stdev")
FALCON = {"keypair": (60000, 18000), "sign": (2000, 20.5), "verify": (300.25, 3)}
KEM = {"keygen": (70, 1), "encaps": (80, 2), "decaps": (90, 3)}


def row(*cells):
    widths = (10, 14, 15, 10, 25, 10)
    figures = (f"{cell:>{width}}" for cell, width in zip(cells[1:], widths, strict=True))
    return " | ".join([f"{cells[0]:<36}", *figures])


def output(algorithms):
    lines = ["Configuration info", "==================", "Target platform:  aarch64-Linux"]
    lines += ["OQS version:      0.14.0", "", "Speed test", "Started at 2026-01-01 00:00:00"]
    lines += [row(*TITLES, "CPU cycles: mean", "pop. stdev"), row("-" * 36, *["-----:"] * 6)]
    for name, operations in algorithms.items():
        lines.append(row(name, *[""] * 6))
        for operation, (mean, sd) in operations.items():
            lines.append(row(operation, 1500, "3.000", f"{mean:.3f}", f"{sd:.3f}", 777777, 7777))
        lines.append("public key bytes: 897, secret key bytes: 1281, signature bytes: 752")
    return "\n".join([*lines, "Ended at 2026-01-01 00:00:18\n"])


def load(folder, content):
    (folder / "board.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_profile(folder / "board.txt")


CLEAN = output({"Falcon-512": FALCON})
TABLE = [line for line in CLEAN.splitlines() if "|" in line]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\x1b[0m\r\r\n\x1b[1;32m").encode("utf-8-sig"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace(" | ", "\t"),
        "\n".join(TABLE[2:]),
        "\n".join(f"| {line} |" for line in TABLE),
        "\n".join(line.rsplit("|", 2)[0] for line in TABLE),
    ],
    ids=["clean", "PowerShell", "serial", "web", "spreadsheet", "rows", "Markdown", "no cycles"],
)
def test_each_operation_costs_its_mean_time(saved, tmp_path):
    profile = load(tmp_path, saved)
    assert profile.name == "board"
    assert profile.costs == {
        "Falcon-512": {
            "keygen": Timing(mean_us=60000, sd_us=18000),
            "sign": Timing(mean_us=2000, sd_us=20.5),
            "verify": Timing(mean_us=300.25, sd_us=3),
        }
    }
    assert profile.cost("ECDSA-P256", "verify").estimated


@pytest.mark.parametrize("separator", [" | ", "\t"])
def test_both_programs_and_liboqs_own_names(separator, tmp_path):
    slow = dict.fromkeys(KEM, (999, 9))
    signatures = dict.fromkeys(["SLH_DSA_PURE_SHA2_128S", "SNOVA_24_5_4", "DILITHIUM_2"], FALCON)
    exchanges = {"Kyber512": slow, "BIKE-L1": slow, "ML-KEM-512": KEM}
    profile = load(tmp_path, (output(signatures) + output(exchanges)).replace(" | ", separator))
    assert list(profile.costs) == ["SLH-DSA-SHA2-128s", "Kyber512-r3", "ML-KEM-512"]
    assert profile.cost("ML-KEM-512", "decapsulate").mean_s == pytest.approx(90e-6)
    assert "SNOVA_24_5_4, DILITHIUM_2, BIKE-L1" in profile.caveats[-1]
    assert "0.14.0" in profile.source


@pytest.mark.parametrize(
    ("saved", "complaint"),
    [
        (CLEAN[: CLEAN.index("20.500") + 1], "line 12: the row is cut short"),
        (CLEAN.replace("2000.000", "2,000"), "line 12: .* no number"),
        (CLEAN.replace("2000.000", "0.000"), "sign.mean_us"),
        (CLEAN.replace("(us)", "(ms)"), "line 8: liboqs' columns"),
        (CLEAN + CLEAN, "line 26: Falcon-512 keypair is timed a second time"),
        ("\n".join(TABLE[3:]), "line 1: no row above"),
        (output({"Falcon-512": {"fullcycle": (9, 1)}}), "--fullcycle"),
        (output({"BIKE-L1": KEM}), "pqv2x algorithms"),
    ],
    ids=["cut", "comma", "zero", "unit", "twice", "nameless", "full cycle", "unknown"],
)
def test_a_table_that_could_be_misread_is_refused(saved, complaint, tmp_path):
    with pytest.raises(InputError, match=complaint):
        load(tmp_path, saved)


@given(st.integers(0, len(CLEAN)))
def test_a_file_cut_anywhere_gives_no_wrong_figure(tmp_path_factory, length):
    folder = tmp_path_factory.getbasetemp()
    whole = load(folder, CLEAN).costs["Falcon-512"]
    with contextlib.suppress(InputError):
        assert load(folder, CLEAN[:length]).costs["Falcon-512"].items() <= whole.items()
