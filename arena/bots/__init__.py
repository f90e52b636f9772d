"""A contestant's program, from what the user typed to a running, confined process.

    Entry --admit--> Bot --prepare--> Launch --> Child

A `Bot` means the same on every machine. A `Launch` holds one machine's paths.
"""
