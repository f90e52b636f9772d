"""The cores that this machine can give a program."""

import math

from arena.system import system


def usable_cores() -> int:
    """Count the cores that we may run on, or fewer if a quota allows less."""
    return max(1, math.floor(min([len(system.our_cores()), *system.quotas().values()])))
