"""Spades Arena. No Python name is public: the command, its files and the protocol are.

Each package imports only those before it:

    spades, records, bots, referee, executors, ratings, results, tournament, views, site, cli
"""

__version__ = "1.0.0"
