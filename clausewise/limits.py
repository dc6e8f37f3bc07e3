"""The largest utterance that is accepted, by ingestion and by a reader alike."""

from clausewise.errors import ClausewiseError

RULE_TEXT_CHARACTERS = 200_000
QUESTION_CHARACTERS = 2_000
SCENARIO_CHARACTERS = 20_000
TURNS = 200


def check_limit(size: int, limit: int, what: str, unit: str) -> None:
    """Raise `ClausewiseError` if the `size` of `what`, counted in `unit`, is over `limit`."""
    if size > limit:
        raise ClausewiseError(f"{what} has {size:,} {unit}, over the limit of {limit:,}. Split or shorten it.")
