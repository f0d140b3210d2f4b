"""Packs the analysis's replay for the page's script, with each recording and its map."""

import base64
import gzip
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from pqv2x import recording
from pqv2x.analysis import Analysis
from pqv2x.analysis.points import Point
from pqv2x.analysis.replay import MOST_BYTES, MOST_CLIPS, Scene
from pqv2x.report.chapters import setup
from pqv2x.report.charts.maps import Outlines, is_strip
from pqv2x.report.colours import scheme_colours
from pqv2x.results.reading import load_map, load_recording, run_table
from pqv2x.seam import Floats

_MOST_MAP_POINTS = 20_000
_MAP_MARGIN_M = 400
_WIDEST_STRIP_M = 60  # a road no wider than this is drawn with its lanes spread out


def replay_content(analysis: Analysis) -> dict[str, Any] | None:
    """What replay.html shows. Runs without a recording get an animation of their samples."""
    study, found, points = analysis.study, analysis.replay, analysis.points
    content: dict[str, Any] = {"recorded": None, "animation": None}
    unrecorded = study.where(study.configurations["protocol_family"] != "awareness")
    if not (found and unrecorded.runs.empty):
        run = setup.run_to_animate(unrecorded if found else study)
        content["animation"] = setup.animation(study.folder, run)
        content["animated"] = setup.describe(study, run)
    if found:
        data: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(found))  # NaN becomes null
        colours = scheme_colours(points)
        recordings: dict[str, str] = {}
        point_at = {(each.scheme, each.conditions, each.level): each for each in points.points}
        for scene, shown in zip(found.scenes, data["scenes"], strict=True):
            wholes = {clip.run: load_recording(study.folder, clip.run) for clip in scene.clips}
            recordings |= {run: _packed_clip(study.folder, run, it) for run, it in wholes.items()}
            shown["name"] = points.place(Point(0, scene.conditions, scene.level, None))
            shown["map"] = _packed_map(study.folder, scene, list(wholes.values()))
            for clip in shown["clips"]:
                point = point_at[clip["scheme"], scene.conditions, scene.level]
                clip |= {"name": points.label(point), "colour": colours[point.scheme]}
        content["recorded"] = data | {"states": recording.STATES, "recordings": recordings}
        content["scenes_title"] = "Year" if analysis.migration else "Traffic"
        content["limits"] = {
            "seconds": recording.MOST_SECONDS,
            "pairs": recording.MOST_PAIRS_A_FRAME,
            "warnings": recording.MOST_WARNINGS,
            "conflicts": recording.MOST_CONFLICTS,
            "clips": MOST_CLIPS,
            "megabytes": MOST_BYTES // 1_000_000,
        }
    return content if found or content["animation"] else None


def _packed(described: object, raw: bytes = b"") -> str:
    """One line of JSON, and then bytes that would not compress as well as text."""
    whole = msgspec.json.encode(described) + b"\n" + raw
    return base64.b64encode(gzip.compress(whole, compresslevel=6, mtime=0)).decode()


def _packed_clip(folder: Path, run: str, whole: recording.Recording) -> str:
    stations = run_table(folder, run, "stations", ["station", "name", "role"])
    seen = {station for frame in whole.frames for station in frame.stations}
    seen |= {receiver for each in whole.warnings for receiver, _ in each.warned}
    names = {n: (name, role) for n, name, role in stations.to_numpy().tolist() if n in seen}
    frames = [msgspec.structs.replace(frame, states=b"") for frame in whole.frames]
    described = msgspec.structs.asdict(whole) | {"frames": frames, "names": names}
    return _packed(described, b"".join(frame.states for frame in whole.frames))


def _packed_map(folder: Path, scene: Scene, wholes: Sequence[recording.Recording]) -> str:
    """The roads and buildings around what was recorded."""
    road_map = load_map(folder, scene.clips[0].run)
    places_m = np.concatenate(
        [
            np.column_stack([frame.x_dm, frame.y_dm]) / 10 + whole.centre
            for whole in wholes
            for frame in whole.frames
        ]
    )
    low_m, high_m = places_m.min(axis=0) - _MAP_MARGIN_M, places_m.max(axis=0) + _MAP_MARGIN_M

    def nearby(shapes: Sequence[Floats]) -> list[list[float]]:
        every = Outlines.of([shape for shape in shapes if len(shape)])
        overlaps = (np.maximum.reduceat(every.points, every.starts) >= low_m) & (
            np.minimum.reduceat(every.points, every.starts) <= high_m
        )
        is_near = overlaps.all(axis=1)
        near = Outlines(every.points[is_near[every.shape_numbers]], every.lengths[is_near])
        return [shape.round(1).ravel().tolist() for shape in near.largest(_MOST_MAP_POINTS)]

    west_m, south_m, east_m, north_m = road_map.bounds
    strip = is_strip(east_m - west_m, north_m - south_m) and north_m - south_m < _WIDEST_STRIP_M
    shapes = {"roads": nearby(road_map.roads), "buildings": nearby(road_map.buildings)}
    return _packed(shapes | {"strip": [south_m, north_m] if strip else None})
