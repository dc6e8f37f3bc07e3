"""A search's model and its bars. This module imports little, since a cached run reads it."""

import sys

from clausewise.errors import ClausewiseError
from clausewise.networks.hub import TINY, model_folder

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WORDS_ALONE = "none"
"""In place of a model's name: search without one."""
MIN_MATCH = 0.4
"""The score under which a rule text matches a question too weakly to be taken for its rule."""
MIN_MATCH_BY_WORDS = 0.3
"""The same, for a search by words alone."""
ABOUT_MIN_MATCH = f"Default: {MIN_MATCH}, or {MIN_MATCH_BY_WORDS} by words alone."


def match_score(given: str | float) -> float:
    """Return the value of --min-match, or raise `ValueError`."""
    if not 0 <= float(given) <= 2:
        raise ValueError("it should be a score such as 0.4, from 0 to 2")
    return float(given)


def available_model(model: str) -> str:
    """Return `model`, downloaded if need be; or `none`, with a warning, if it is the default and cannot be had.

    A model that the user chose is never replaced: if it cannot be had, this raises `ClausewiseError`.
    """
    if model not in (WORDS_ALONE, TINY):
        try:
            model_folder(model)
        except ClausewiseError as error:
            if model != DEFAULT_MODEL:
                raise
            print(f"Warning: rule texts are searched by words alone, which finds fewer. {error}", file=sys.stderr)
            return WORDS_ALONE
    return model
