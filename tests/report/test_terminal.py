from pqv2x.analysis import analyse
from pqv2x.report.terminal import summary
from report_folders import codes, losing, untracked, write_folder, write_search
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


def test_each_capacity_has_its_own_speed_and_message_rate(tmp_path):
    runs = []
    for vehicles, speed, rate, safe in ((100, 30, 5, 1), (200, 20, 4, 0.9), (300, 10, 2, 0.5)):
        settings = {"traffic.vehicles": vehicles}
        runs.append(untracked(settings, speed, rate, channel=0.1 * (vehicles == 300)))
        runs[-1].summary["tracked_share_quantum_safe"] = safe
    lines = printed(write_folder(tmp_path / "out", runs))
    below = lines[next(n for n, line in enumerate(lines) if line.startswith("ecdsa 250")) + 1]
    assert below == "54 km/h, 3 Hz 90 km/h, 4.5 Hz"


def test_a_search_says_on_which_side_each_measure_meets_the_target_in_whole_words(tmp_path):
    """Any trust meets it at every share, and quantum-safe trust only near the end."""
    runs = []
    for share in (0.5, 1):
        for seed in range(4):
            settings = {"security.scheme": "hybrid", "security.pqc_share": share, "seed": seed}
            runs.append(untracked(settings, channel=0.01))
            runs[-1].summary["tracked_share_quantum_safe"] = share - 0.001 * seed
    rising = {"increasing": {"tracked_share_quantum_safe": True}}
    lines = printed(write_search(tmp_path / "out", "security.pqc_share", (runs, rising)))
    assert any(line.startswith("hybrid any tried from 0.95") for line in lines)
    assert any(line.endswith("Quantum-safe") for line in lines)
    assert "must be at least 95." in " ".join(lines)


def test_among_buildings_the_conflicts_stand_beside_the_tracked_share(tmp_path):
    run = untracked({"scenario": "urban"}, channel=0.4)
    run.summary |= {"conflict_warned_share": 0.987}
    run.obstacles = 96
    folder = write_folder(tmp_path / "out", [run])
    assert "buildings" in codes(analyse(folder))
    assert any(line.endswith("98.7 60 0") for line in printed(folder))


def test_a_migration_that_dips_is_never_said_to_meet_the_target_throughout(tmp_path):
    runs = [
        untracked({"security.scheme": "pqc", "security.pqc_share": share, "seed": seed}, check=lost)
        for share, lost in ((0, 0.01), (0.25, 0.3), (0.75, 0.3), (1, 0.01))
        for seed in range(4)
    ]
    said = " ".join(printed(write_search(tmp_path / "out", "security.pqc_share", (runs, {}))))
    assert "is 25% and 75%, and met" in said
