"""A run's warm-up and duration, from what the user gave and what a preset suggests."""

from collections.abc import Collection

from pqv2x import traffic
from pqv2x.errors import InputError
from pqv2x.measure.counters import warmup_ns
from pqv2x.protocols import PROTOCOLS
from pqv2x.settings import RunSettings
from pqv2x.settings.run import resolved
from pqv2x.traffic.built_in import BUILT_IN
from pqv2x.traffic.excerpt import SHORTEST_MEASURED_S
from pqv2x.traffic.highway import top_speed_m_per_s
from pqv2x.units import to_seconds

_LEAST_COUNTED_S = 1  # steadiness cannot be judged in less
_USUAL_COUNTED_S = 3.75
_SHORT_MEASURED_S = 2
# It hurries towards its steady state for 6 s, and then needs a few more at its own pace.
_ADAPTIVE_CONTROL_WARMUP_S = 10.0
# Vehicles that are on a map as the run begins all meet as strangers, and greet each other with
# their certificates. In Bologna's Andrea Costa district that dies down by this time.
_GREETINGS_WARMUP_S = 24.0
# Below this speed ETSI's rules give under two CAMs a second. A scheme whose certificate is in only
# some of them then needs this long to reach every neighbour.
_CRAWL_M_PER_S, _CRAWL_WARMUP_S = 8.0, 6.0
# Long steps, as the slow tail of a transient can look flat in a window of a few seconds.
_LENGTHENINGS_S = (16.0, 56.0)


def with_window(settings: RunSettings, users_keys: Collection[str]) -> RunSettings:
    """The settings resolved against their scenario, with a warm-up that leaves time to measure.

    A `duration` or `verdict.warmup` among `users_keys` stays. One from a preset gives way.
    """
    asked_s = settings.verdict.warmup
    is_users_warmup = "verdict.warmup" in users_keys and asked_s is not None
    if not _is_periodic(settings):
        return traffic.resolve(
            _with(settings, settings.duration, asked_s if is_users_warmup else 0.0)
        )
    is_users_duration = "duration" in users_keys and settings.duration is not None
    if not is_users_warmup and settings.radio.congestion_control == "adaptive":
        asked_s = max(asked_s or 0, _ADAPTIVE_CONTROL_WARMUP_S)
    first = traffic.resolve(_with(settings, settings.duration, asked_s))
    if not (is_users_warmup or is_users_duration) and _needs_time_to_greet(first):
        asked_s = max(asked_s or 0, _GREETINGS_WARMUP_S)
        first = traffic.resolve(_with(settings, settings.duration, asked_s))
    duration_s, warmup_s = resolved(first.duration), to_seconds(warmup_ns(first))
    if not (is_users_warmup or is_users_duration) and _sends_seldom(first):
        added_s = max(_CRAWL_WARMUP_S - warmup_s, 0)
        duration_s, warmup_s = duration_s + added_s, warmup_s + added_s
    # Messages of a run's last moments are not counted, as their deadlines lie beyond its end.
    deadline_s = max(settings.verdict.deadline, settings.verdict.confirm_deadline)

    def is_cramped() -> bool:
        return round(duration_s - warmup_s - deadline_s, 9) < _LEAST_COUNTED_S

    if is_cramped() and not is_users_duration:
        wanted_s = round(warmup_s + _USUAL_COUNTED_S + deadline_s, 3)
        duration_s = max(duration_s, min(wanted_s, traffic.longest_duration_s(first)))
    if is_cramped() and not is_users_warmup:
        usable_s = max(duration_s - deadline_s, 0)
        warmup_s = min(warmup_s, round(max(usable_s / 2, duration_s - _SHORT_MEASURED_S), 1))
        if warmup_s >= usable_s:
            warmup_s = round(usable_s / 2, 3)
    if warmup_s + deadline_s >= duration_s:
        raise InputError(
            f"duration is {duration_s:g} s, which leaves nothing to measure: no message counts in "
            f"the first {warmup_s:g} s (verdict.warmup) or the last {deadline_s:g} s (the longer "
            "of verdict.deadline and verdict.confirm_deadline). Raise duration, or lower those."
        )
    if duration_s == first.duration:
        return _with(first, duration_s, warmup_s)
    return traffic.resolve(_with(settings, duration_s, warmup_s))


def lengthenings_s(settings: RunSettings, users_keys: Collection[str]) -> tuple[float, ...]:
    """What to add to the warm-up, in turn, for as long as the run is not steady.

    Nothing if the user gave the window, or if an accident unsettles the run on purpose. A lone 0
    means that the scenario has no time to spare.
    """
    is_users_window = "duration" in users_keys or "verdict.warmup" in users_keys
    if is_users_window or settings.accident or not _is_periodic(settings):
        return ()
    warmup_s = resolved(settings.verdict.warmup)
    kept_s = min(resolved(settings.duration) - warmup_s, SHORTEST_MEASURED_S)
    room_s = max(round(traffic.longest_duration_s(settings) - warmup_s - kept_s, 3), 0.0)
    return tuple(dict.fromkeys(min(added_s, room_s) for added_s in _LENGTHENINGS_S))


def lengthened(settings: RunSettings, added_s: float) -> RunSettings:
    """The same length of measured window after a longer warm-up, or what the scenario has left."""
    duration_s, warmup_s = resolved(settings.duration), resolved(settings.verdict.warmup)
    longer_s = min(round(duration_s + added_s, 9), traffic.longest_duration_s(settings))
    return _with(settings, max(longer_s, duration_s), round(warmup_s + added_s, 9))


def _needs_time_to_greet(settings: RunSettings) -> bool:
    """Whether the run starts amid traffic on the user's map, which lasts long enough to wait."""
    return (
        bool(settings.security.certificate_on_new_neighbour)
        and settings.scenario not in BUILT_IN
        and resolved(settings.traffic.begin) > 0
        and not settings.accident
        and traffic.longest_duration_s(settings) >= _GREETINGS_WARMUP_S + SHORTEST_MEASURED_S
    )


def _sends_seldom(settings: RunSettings) -> bool:
    """Whether ETSI's rules time the CAMs, on a highway whose cars crawl."""
    road = settings.traffic
    if settings.protocol.rate != "etsi" or not (road.length and road.vehicles):
        return False
    return top_speed_m_per_s(road.vehicles * road.scale, road.length) < _CRAWL_M_PER_S


def _is_periodic(settings: RunSettings) -> bool:
    return PROTOCOLS.find(settings.protocol.name).code.family == "awareness"


def _with(settings: RunSettings, duration_s: float | None, warmup_s: float | None) -> RunSettings:
    verdict = settings.verdict.model_copy(update={"warmup": warmup_s})
    return settings.model_copy(update={"duration": duration_s, "verdict": verdict})
