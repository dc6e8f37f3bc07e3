"""Keeps Python's cycle collector from rescanning rows, or a vocabulary, while they are being made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_RARELY = 200_000


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Where uses overlap, as in several threads, the first restores the thresholds."""
    thresholds = gc.get_threshold()
    if is_first := 0 < thresholds[0] < _RARELY:
        gc.set_threshold(_RARELY, *thresholds[1:])
    try:
        yield
    finally:
        if is_first:
            gc.set_threshold(*thresholds)
