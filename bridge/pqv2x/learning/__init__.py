"""A Gymnasium environment, in which to learn a policy for `adaptive`. See docs/plugins.md.

Importing this registers `pqv2x/SchemeChoice-v0`.
"""

try:
    import gymnasium
except ModuleNotFoundError as error:
    error.add_note("pqv2x.learning needs its extra: pip install 'pqv2x[learning]'")
    raise

from pqv2x.learning.environment import Outcomes, SchemeChoice, delivery_and_protection

__all__ = ["Outcomes", "SchemeChoice", "delivery_and_protection"]

gymnasium.register("pqv2x/SchemeChoice-v0", "pqv2x.learning:SchemeChoice")
