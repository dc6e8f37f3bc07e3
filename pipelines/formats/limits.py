"""The largest inputs that are accepted. Each is far above real use; docs/data.md lists them."""

from clausewise.errors import ClausewiseError

RULE_TEXT_CHARACTERS = 200_000
QUESTION_CHARACTERS = 2_000
SCENARIO_CHARACTERS = 20_000
TURNS = 200
JSON_DEPTH = 50
LINE_CHARACTERS = 10_000_000
JSON_DOCUMENT_CHARACTERS = 1_000_000_000
UNPACKED_BYTES = 1_000_000_000


def check_limit(size: int, limit: int, what: str, unit: str) -> None:
    if size > limit:
        raise ClausewiseError(f"{what} has {size:,} {unit}, over the limit of {limit:,}. Split or shorten it.")
