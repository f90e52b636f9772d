"""The rules of Spades, with no I/O. `Game` is the way in."""
