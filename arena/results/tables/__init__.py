"""The tables that are computed from stored games. Their fields are the public JSON."""
