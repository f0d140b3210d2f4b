from pqv2x.analysis import analyse
from pqv2x.report.terminal import summary
from report_folders import losing, write_folder
from rich.console import Console


def printed(folder):
    console = Console(width=80, color_system=None)
    with console.capture() as capture:
        console.print(summary(analyse(folder)))
    return [" ".join(line.split()) for line in capture.get().splitlines()]


def test_a_density_sweep_shows_capacity_cause_and_security(tmp_path):
    runs = [
        losing({"traffic.vehicles": n, "seed": seed}, receiver=n / 1000 + (seed - 2) / 100)
        for n in (50, 150)
        for seed in (1, 2, 3)
    ]
    lines = printed(write_folder(tmp_path / "out", runs))
    assert "ecdsa 100 (75 to 125) receiver's processor none" in lines
    assert "ecdsa classical only" in lines


def test_long_names_wrap_and_no_number_is_cut(tmp_path):
    run = losing({"security.scheme": "a-scheme-with-a-very-long-name-" * 3}, on_air=0.125)
    run.summary |= {"message_bytes": 2_800_000.0, "cbr": 0.25, "latency": 0.0015}
    lines = printed(write_folder(tmp_path / "out", [run]))
    assert any(line.endswith("2800000 25 87.5 0 1.5") for line in lines)
    assert not any("…" in line for line in lines)


def test_names_are_neither_markup_nor_control_codes(tmp_path):
    run = losing({"device.profile": "[bold]\x1b[2Jmine"})
    assert "highway, [bold] [2Jmine, 50 vehicles" in printed(write_folder(tmp_path / "out", [run]))


def test_failed_runs_are_counted_even_if_none_finished(tmp_path):
    failed = {"gone": {"label": "seed=1", "error": "SUMO stopped.", "settings": {}}}
    assert printed(write_folder(tmp_path / "out", [], failed))[0].startswith("1 of 1 ")
