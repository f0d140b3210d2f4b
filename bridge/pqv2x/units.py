"""Simulated time is integer nanoseconds; settings and results are in seconds."""

NS_PER_S = 1_000_000_000
NS_PER_MS = 1_000_000
LIGHT_M_PER_S = 299_792_458
_LONGEST_PERIOD_S = 1e9


def to_ns(seconds: float) -> int:
    return round(seconds * NS_PER_S)


def period_ns(rate_hz: float) -> int:
    """Cut to a time that no run reaches, so that the lowest rates still fit 64 bits."""
    return to_ns(min(1 / rate_hz, _LONGEST_PERIOD_S))


def to_seconds(nanoseconds: float) -> float:
    return nanoseconds / NS_PER_S
