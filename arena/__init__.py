"""Spades Arena. No Python name is public: the command, its files and the protocol are."""

__version__ = "1.0.0"
