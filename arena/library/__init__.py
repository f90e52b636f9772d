"""Tournaments from Python. `arena/__init__.py` says which of these names are public."""
