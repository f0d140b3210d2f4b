"""`pqv2x migrate`: the mixed fleet of each year of a migration, beside today's ECDSA."""

DEFAULT_YEARS = 20
DEFAULT_FIRST_YEAR = 2028
DEFAULT_MAX_SEEDS = 10
