"""The largest inputs that are accepted. Each is far above real use; docs/data.md lists them."""

from clausewise.limits import QUESTION_CHARACTERS as QUESTION_CHARACTERS
from clausewise.limits import RULE_TEXT_CHARACTERS as RULE_TEXT_CHARACTERS
from clausewise.limits import SCENARIO_CHARACTERS as SCENARIO_CHARACTERS
from clausewise.limits import TURNS as TURNS
from clausewise.limits import check_limit as check_limit

JSON_DEPTH = 50
LINE_CHARACTERS = 10_000_000
JSON_DOCUMENT_CHARACTERS = 1_000_000_000
UNPACKED_BYTES = 1_000_000_000
