"""Stored games, and all that is computed from them: standings, statistics, exports, checks."""
