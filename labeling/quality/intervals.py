"""95% intervals, in percent: of a share, and of the difference between two systems on the same items."""

from collections.abc import Sequence

import numpy as np

_RESAMPLES = 2_000
_Z = 1.959964


def paired_interval(gains: Sequence[float], sizes: Sequence[int]) -> tuple[float, float] | None:
    """Return the interval of the mean gain, from a bootstrap over groups of items. None with under two groups.

    Each group, such as the questions about one rule text, has its total gain and its number of items.
    """
    if len(gains) < 2:
        return None
    generator, (gain, size) = np.random.default_rng(0), np.array([gains, sizes], float)
    draws = (generator.integers(len(gain), size=len(gain)) for _ in range(_RESAMPLES))
    low, high = np.percentile([100 * gain[draw].sum() / size[draw].sum() for draw in draws], [2.5, 97.5])
    return round(float(low), 2), round(float(high), 2)


def share_interval(hits: int, trials: int) -> tuple[float, float]:
    """Return Wilson's interval of `hits` in `trials`, which stays sound when nearly all are hits."""
    middle, total = hits + _Z**2 / 2, trials + _Z**2
    reach = _Z * (hits * (trials - hits) / trials + _Z**2 / 4) ** 0.5
    return max(0.0, 100 * (middle - reach) / total), min(100.0, 100 * (middle + reach) / total)
