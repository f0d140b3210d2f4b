"""Importing this loads all that a session needs."""

from importlib import import_module

from pqv2x.garbage import uncollected_imports

with uncollected_imports():
    import_module("pqv2x.service.session")
    import_module("pqv2x.attacks.built_in")  # with the key exchange, which runs load on demand
