"""Is this version stronger, and which values are best? `arena compare` and `arena tune`."""
