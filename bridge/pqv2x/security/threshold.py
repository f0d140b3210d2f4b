"""The built-in policy of `adaptive`: it steps along the ladder of schemes as the load changes."""

from pqv2x.security import Observation, register_policy

# Stepping up multiplies the load, so it needs far more room than staying does.
_STEP_UP_BELOW_CBR = 0.1
_STEP_DOWN_ABOVE_CBR = 0.4
_STEP_DOWN_ABOVE_BACKLOG_S = 0.05


@register_policy
def threshold(seen: Observation) -> str:
    """One step down under load, and one step up on a quiet channel."""
    rung = seen.ladder.index(seen.previous)
    if seen.cbr > _STEP_DOWN_ABOVE_CBR or seen.backlog > _STEP_DOWN_ABOVE_BACKLOG_S:
        rung -= 1
    elif seen.cbr < _STEP_UP_BELOW_CBR:
        rung += 1
    return seen.ladder[min(max(rung, 0), len(seen.ladder) - 1)]
