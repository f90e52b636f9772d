"""Experiments on a bot: `arena compare` tests two versions, and `arena tune` finds values."""
