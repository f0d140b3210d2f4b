"""`pqv2x design`: the best design for a deployment, found by sizes first and then by runs."""

DEFAULT_SEEDS = 5
