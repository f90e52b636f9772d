"""The record that a game leaves behind: its key, moves, faults and times. No I/O."""
