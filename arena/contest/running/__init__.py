"""The work that a served contest does by itself: checking uploads, playing, and the final."""
