"""Cards, games and checks, for a person at a terminal."""
