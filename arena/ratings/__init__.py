"""Statistics on outcomes: the Elo fit, its intervals and the sequential test. No I/O."""
