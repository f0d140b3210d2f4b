"""`pqv2x compare`: each scheme beside today's ECDSA, in paired seeds."""

DEFAULT_MAX_SEEDS = 20
