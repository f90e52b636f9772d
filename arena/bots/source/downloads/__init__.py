"""Course sites' downloads: whose hand-in each file is.

A new site is a file with a `labels` function, and a line in `sorting.py`.
"""

from arena.bots.source.downloads.sorting import (
    HandIn,
    Sorted,
    hand_in_at,
    hand_ins_among,
    hand_ins_in,
)

__all__ = ["HandIn", "Sorted", "hand_in_at", "hand_ins_among", "hand_ins_in"]
