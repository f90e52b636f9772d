"""The rules of Spades. It does no I/O, and imports only the standard library, so that any Python
bot can use it.

    Rules + Deal --> State (one hand) --> Game (hands, until it ends)
                       |
                     view: what the seat to move may know

`decisions` describes each kind of choice that a seat is given.
"""
