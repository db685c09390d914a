"""95% intervals for the rates and means that reports show."""

import math

Z_95 = 1.959964


def wilson(successes: float, trials: int) -> tuple[float, float]:
    """The Wilson score interval for a rate."""
    if trials == 0:
        return 0.0, 1.0
    rate = successes / trials
    pull = Z_95**2 / trials
    middle = (rate + pull / 2) / (1 + pull)
    half = Z_95 * math.sqrt(max(rate * (1 - rate), 0) / trials + pull / (4 * trials)) / (1 + pull)
    return max(0.0, middle - half), min(1.0, middle + half)


def mean_interval(total: float, squares: float, trials: int) -> tuple[float, float]:
    """The normal interval for a mean, from the sum of the values and of their squares."""
    if trials == 0:
        return 0.0, 0.0
    mean = total / trials
    half = Z_95 * math.sqrt(max(squares / trials - mean**2, 0) / trials)
    return mean - half, mean + half
