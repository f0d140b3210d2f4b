"""What a reader of a run's results must know, as a code and values, and its English.

A warning says what limited the run, or may make its figures mean nothing. A note says what was
assumed or changed to run the scenario. Codes and the names of values are stored, so they stay.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec

from pqv2x import its
from pqv2x.tables import Cell, Summary

# fmt: off
WARNINGS = {
    # Settings that the user gave
    "idle-under": "{key} does nothing under {cause}={value}.",
    "idle-with": "{key} does nothing with {cause}.",
    "idle-without": "{key} does nothing without {cause}.",
    "idle-plugin": "{key} does nothing, as no run uses {plugin}.",
    # The scenario
    "station-off-map": "The station {name} at ({x:.0f}, {y:.0f}) is {distance:,.0f} m outside the "
        "road network, which runs from ({left}, {bottom}) to ({right}, {top}) in SUMO's "
        "coordinates.",
    "hills-ignored": "The roads lie at heights from {lowest:.0f} to {highest:.0f} m, and the radio "
        "takes them as flat: hills, bridges and tunnels block nothing.",
    "no-buildings": "The scenario has {polygons} polygons and no buildings, so signals cross every "
        "block freely and a town's delivery is too high. Add polyconvert's file to "
        "additional-files, or set radio.buildings=false.",
    "mesoscopic-accident": "In a mesoscopic simulation a crashed vehicle drives on.",
    # What protocol.capture left out
    "capture-broken": "The capture is cut short or damaged after frame {count:,}, so only the "
        "frames up to there are repeated.",
    "capture-over-limit": "Only the capture's first {count:,} frames are repeated, as they reach "
        "the limit on messages or senders.",
    "capture-unread": "{count:,} of the capture's frames could not be read, and are left out; "
        "pqv2x inspect says why.",
    "capture-copies": "{count:,} of the capture's frames are copies of others, and are left out.",
    "capture-other-types": "{count:,} of the capture's messages are neither CAMs nor BSMs, and are "
        "left out.",
    "capture-isolated": "{count:,} of the capture's CAMs or BSMs are left out, as their sender has "
        "no two within 2 s.",
    # What never happened
    "no-vehicles": "No vehicle with a radio was on the road in the measured time.",
    "no-receivers": "No message had a receiver within range in the counted time, so delivery is "
        "empty.",
    "rsu-unheard": "No vehicle ever heard the RSU at ({x}, {y}), so the results say nothing of it.",
    "more-rsus-unheard": "No vehicle ever heard {count:,} more of the RSUs.",
    "attacker-unheard": "No vehicle or RSU ever heard the attacker at ({x}, {y}), so this run does "
        "not test {untested}.",
    "attacker-silent": "No vehicle or RSU ever heard the attacker at ({x}, {y}), which found "
        "nothing to send, so this run does not test {untested}.",
    "attacking-vehicles-unheard": "Nobody heard an attacking vehicle, so this run does not test "
        "the attack.",
    "attack-untested": "The attack was not tested in full, as {lack}.",
    "accident-missed": "The accident at {time:g} s never happened: the run ended before that time, "
        "or before a vehicle was on the road.",
    "accident-vehicle-missed": "The accident at {time:g} s never happened: the run ended before "
        "that time, or before the vehicle {vehicle!r} was on the road.",
    "accident-cut-short": "The accident at {time:g} s was cut short at {ended:g} s, not {due:g} s, "
        "as SUMO took {vehicle!r} off the road: it was teleported as jammed (raise "
        "time-to-teleport in the configuration), collided, or reached the end of its route.",
    # Overload
    "message-too-long": "A message of {bytes:,} B needs {airtime:.1f} s on air, so it would be "
        "stale on arrival; such messages were not sent.",
    "messages-split": "{count:,} messages were over {limit}, and were split by pqv2x's own "
        "method, which no standard defines.",
    "messages-unsent": "{count:,} messages were not sent: {reason}.",
    "messages-over-block": "{count:,} messages were not sent: a block holds {bytes:,} B at most, "
        "and sidelink.segmentation is off.",
    "checks-dropped": "Overloaded processors dropped {count:,} checks.",
    "drift": "Not steady: within the measured window, {measure} was {earlier:.3g} and later "
        "{later:.3g}, so lengthen verdict.warmup and duration.",
    "never-settled": "The run was not steady even with the longest warm-up that it could have, "
        "{added:g} s more than planned, so it gives no verdict.",
    "backlogs-growing": "At {stations:,} of the stations a backlog grew throughout the measured "
        "window, so an estimate of what they would come to miss is counted as missed.",
    # The limits of the models
    "engine-nearest": "The {engine} engine cannot model {key}={wanted}, and uses its nearest: "
        "{nearest}.",
    "algorithm-doubted": "Do not rely on {algorithm}: {caution}.",
    "algorithm-modelled": "The algorithm {algorithm} is modelled, not run, from: {source}.",
    "step-uncharged": "The scheme {scheme} charged no time for {step}, so its latency and "
        "processor load are too low; do its cryptography through self.meter.",
    "operation-uncharged": "A plugin ran {algorithm} {operation} outside meter.measure, so no "
        "station was charged for it.",
    "block-errors-extrapolated": "Block error rates are extrapolated above {bytes} B.",
    "fading-twice": "The sidelink's error curves include fast fading, so radio.fading counts it "
        "twice.",
}
NOTES = {
    "window-as-file": "The run covers SUMO's time from {begin:.10g} s to {end:.10g} s, as the file "
        "does.",
    "window": "The run covers SUMO's time from {begin:.10g} s to {end:.10g} s; the file begins at "
        "{file_begin:.10g} s and ends at {file_end:.10g} s. Set traffic.begin and duration for "
        "another part.",
    "window-of-endless-file": "The run covers SUMO's time from {begin:.10g} s to {end:.10g} s; the "
        "file begins at {file_begin:.10g} s and has no end. Set traffic.begin and duration for "
        "another part.",
    "warmup-lengthened": "The warm-up was lengthened by {added:g} s, as the run was not steady.",
    "run-reused": "The run was copied from the folder {folder}, where it had been made with the "
        "same settings, inputs and code.",
    "middle-counted": "The stretch of highway that counts begins at {west:,.0f} m and ends at "
        "{east:,.0f} m, as stations near the road's ends fare too well (traffic.ends).",
    "road-added": "The highway goes on for {added:,} m beyond each end, with further vehicles at "
        "the same density.",
    "short-road": "Under {length} m the highway is a closed track, whose cars know each other and "
        "have fewer neighbours than on a long road.",
    "radios": "{radios} (traffic.radios).",
    "buildings": "{buildings} of {polygons} polygons are buildings.",
    "buildings-merged": "{count} more are copies, courtyards or pieces of these, or enclose "
        "nothing.",
    "building-heights-ignored": "The buildings' heights are ignored: no signal passes over one.",
    "rsu": "RSU at ({x:.0f}, {y:.0f}) (rsu).",
    "more-rsus": "There are {count:,} more RSUs.",
    "vehicles-scaled": "traffic.scale turns {vehicles} vehicles into {scaled}.",
    "demand-scaled": "The demand is {scale:g} times the file's (traffic.scale). Vehicles wait "
        "where a road is full, so density need not follow it.",
    "partly-equipped": "Each vehicle has a radio with probability {share:g} (traffic.equipped); "
        "the rest drive, and count in no result.",
    "positions-extrapolated": "Positions are read every {interval:g} s and extrapolated in "
        "between; SUMO's step of {step:g} s is unchanged.",
    "no-projection": "The network has no projection, so messages put its middle at 48° N, 11° E.",
    "random-overridden": "The file's random=true is overridden, so that seed fixes the traffic.",
    "seed-overridden": "The file's own seed is overridden by seed.",
    "mesoscopic": "The simulation is mesoscopic: positions are coarse, and drivers cannot react.",
    "cars-still-entering": "Cars enter every {headway:g} s, so the run ends before all have.",
    "accident-after-end": "The run ends before the accident at {time:g} s.",
    "accident-outlasts-run": "The run ends while the accident at {time:g} s still lasts.",
}
# fmt: on
# Releases before 0.2.0 stored only sentences. Such a notice's values are the sentence's pieces.
OLD_WARNING, OLD_NOTE = "old-warning", "old-note"

# By the values of `attacks.gaps.Gap`.
LACKS: dict[Cell, str] = {
    "no-secret": "the scheme's receivers keep no state, so it discloses no secret to forge with",
    "no-motion": "no message states a motion",
    "no-pseudonym": "the scheme has no pseudonyms",
    "forge_from": "the scheme has no forge_from to say what its disclosed secrets can forge",
    "falsify": "the scheme has no falsify to make false fields",
    "false_control": "the scheme's false_control did not make each of its control messages",
    "unheard": "no false message reached a receiver",
    "unchecked": "receivers were too busy to check any false message",
    "no-change": "the attacker heard no vehicle under two pseudonyms",
    "never-wins": "the scheme's forge_from forges nothing even with clocks far past their bound",
}
# The English for a value that is itself a code, by the value's name and then its code.
_WORDS: dict[str, dict[Cell, str]] = {
    "limit": {
        "geonetworking": f"GeoNetworking's limit of {its.GEONETWORKING_BYTES:,} B",
        "wsmp": f"WSMP's limit of {its.WSMP_BYTES:,} B",
        "frame": "what a frame holds",
    },
    "reason": {
        "failed_sender": "signing is too slow for the message rate",
        "failed_receiver": "the sender's processor was overloaded with checks",
        "failed_access": "the channel could not carry them",
        "over_limit": "they would have broken sidelink.occupancy_limit",
        "no_slot": "their sender had taken every slot within sidelink.delay_budget",
    },
    "measure": {
        "verified_pdr": "verified delivery",
        "confirmed_pdr": "confirmed delivery",
        "tracked_share": "the tracked share",
        "tracked_share_quantum_safe": "the quantum-safe tracked share",
        "cbr": "channel load",
        "backlog": "backlog in seconds",
        "falling_behind": "stations falling behind",
    },
    "nearest": {
        "radio.category": "plain DCF with one queue, stored as VO",
        "traffic.extrapolate": "positions that hold until the next traffic update",
    },
    "lack": LACKS,
    "untested": {"attack": "the attack", "attacker": "that one"},
    "radios": {
        "vehicles": "Every vehicle carries a radio, buses and bicycles too; pedestrians carry none",
        "motorised": "Motor vehicles carry a radio; cyclists and pedestrians carry none",
        "everyone": "Every vehicle carries a radio, and so does everyone on foot",
    },
}


class Notice(msgspec.Struct, frozen=True):
    code: str
    values: dict[str, Cell] = {}

    @property
    def is_warning(self) -> bool:
        return self.code not in NOTES and self.code != OLD_NOTE

    @property
    def subject(self) -> tuple[Cell, ...]:
        """Equal for notices that differ only in their numbers, which `in_words` can merge."""
        return self.code, *(None if _is_number(value) else value for value in self.values.values())

    def __str__(self) -> str:
        return in_words([self])


def notice(code: str, /, **values: Cell) -> Notice:
    """Raises KeyError unless the code has a sentence, and `values` has all that it names."""
    (WARNINGS.get(code) or NOTES[code]).format_map(values)
    return Notice(code, values)


def notice_columns(notices: Sequence[Notice]) -> Summary:
    """The `notices` and `warnings` cells of a run's summary."""
    warnings = " ".join(str(each) for each in notices if each.is_warning)
    as_json = msgspec.json.encode(notices, enc_hook=lambda numpy_scalar: numpy_scalar.item())
    return {"notices": as_json.decode(), "warnings": warnings}


def read_notices(cell: Cell) -> list[Notice]:
    """From a run's `notices` cell."""
    return msgspec.json.decode(cell, type=list[Notice]) if isinstance(cell, str) else []


def in_words(alike: Iterable[Notice]) -> str:
    """One sentence for notices of one `subject`, with the range of each number that differs."""
    first, *others = alike
    shown: dict[str, Any] = {}
    for name, value in first.values.items():
        if _is_number(value):
            numbers: list[Any] = [value, *(other.values[name] for other in others)]
            shown[name] = _Range(min(numbers), max(numbers))
        else:
            shown[name] = _WORDS.get(name, {}).get(value, value)
    if first.code in (OLD_WARNING, OLD_NOTE):
        return "".join(
            f"{piece:,}" if isinstance(piece, _Range) else piece for piece in shown.values()
        )
    if sentence := WARNINGS.get(first.code) or NOTES.get(first.code):
        return sentence.format_map(shown)
    return f"{first.code}: {first.values}"  # stored by a later release


class _Range(NamedTuple):
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        low, high = format(self.low, spec), format(self.high, spec)
        return low if low == high else f"{low} to {high}"


def _is_number(value: Cell) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
