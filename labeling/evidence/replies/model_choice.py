"""Which entailment model reads replies, and whether it can be had. It imports little, since a cached run calls it."""

import time

from clausewise.errors import ClausewiseError
from clausewise.networks.hub import TINY, model_folder
from labeling.semantic_models import ENTAILMENT_MODEL

DEFAULT_MODEL = ENTAILMENT_MODEL
_SECONDS_BETWEEN_TRIES = 60
_failures: dict[str, tuple[float, str]] = {}


def why_unavailable(model: str) -> str | None:
    """Return None if `model` is on this machine or could be downloaded just now, and otherwise the cause."""
    failed_at, cause = _failures.get(model, (0.0, None))
    # So that a loop over replies does not wait for the network on each.
    if model == TINY or (cause and time.monotonic() - failed_at < _SECONDS_BETWEEN_TRIES):
        return cause
    try:
        model_folder(model)
    except ClausewiseError as error:
        _failures[model] = time.monotonic(), str(error)
        return str(error)
    return None
