"""A search's model and its bars. This module imports little, since a cached run reads it."""

from clausewise.networks.hub import fetch_model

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


def fetch_retrieval_model(model: str) -> None:
    """Download `model` if need be, or raise `ClausewiseError`."""
    if model != WORDS_ALONE:
        fetch_model(model, f"To search by words alone, which finds fewer, pass --retrieval-model {WORDS_ALONE}.")
