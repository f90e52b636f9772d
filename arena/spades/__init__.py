"""The rules of Spades. This package does no I/O, and imports only the standard library, so that
any Python bot can use it.

    Rules + Deal --> Hand, and its subclass State --> Game (hands, until it ends)

`decisions` describes each kind of choice that a seat is given.
"""
