"""Student's t at 97.5%, which is all that we would need SciPy for."""

import math
from collections.abc import Sequence
from functools import cache

_NORMAL = 1.959963984540054


@cache
def t_975(freedom: int) -> float:
    if freedom > 200:  # the Cornish-Fisher expansion is within 1e-6 from here on
        z = _NORMAL
        first, second = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96
        return z + first / freedom + second / freedom**2
    low, high = 0.0, 20.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if _within(middle, freedom) < 0.95 else (low, middle)
    return low


def half_width(sample: Sequence[float]) -> float:
    """Return half the width of the 95% interval for a sample's mean. It needs two values."""
    size = len(sample)
    middle = sum(sample) / size
    variance = sum((value - middle) ** 2 for value in sample) / (size - 1)
    return t_975(size - 1) * math.sqrt(variance / size)


def _within(t: float, freedom: int) -> float:
    """Return P(|T| < t), which for whole degrees of freedom is a finite series."""
    angle = math.atan(t / math.sqrt(freedom))
    odd = freedom % 2
    term, series = math.cos(angle) if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return 2 / math.pi * (angle + series) if odd else series
