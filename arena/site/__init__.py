"""The contest site."""
