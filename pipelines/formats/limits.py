"""The largest inputs that are accepted. Each is far above real use; docs/data.md lists them."""

from clausewise.limits import QUESTION_CHARACTERS as QUESTION_CHARACTERS
from clausewise.limits import RULE_TEXT_CHARACTERS as RULE_TEXT_CHARACTERS
from clausewise.limits import SCENARIO_CHARACTERS as SCENARIO_CHARACTERS
from clausewise.limits import TURNS as TURNS
from clausewise.limits import check_limit as check_limit

MESSAGES = 2_000
JSON_DEPTH = 50
LINE_CHARACTERS = 10_000_000
JSON_DOCUMENT_CHARACTERS = 1_000_000_000
UNPACKED_BYTES = 1_000_000_000

DOCUMENT_BYTES = 100_000_000
MARKUP_BYTES = 20_000_000
UNPACKED_DOCUMENT_BYTES = 50_000_000
UNPACKED_PDF_BYTES = 200_000_000
ELEMENT_DEPTH = 200
PDF_PAGES = 2_000
SECTION_CHARACTERS = 6_000
"""A longer section of a document is cut, where that is safe."""
