"""A quick look through a JSON file, without parsing it."""

import contextlib
import re
from pathlib import Path

from clausewise.errors import ClausewiseError
from pipelines.formats.sources import Source

_RULE_FILE = re.compile(r"rule[\W_]{1,9}file")
_CHUNK, _OVERLAP = 1 << 22, 20


def mentions_rule_file(path: Path) -> bool:
    """Whether a file has the words `rule_file`, in any spelling that would name that field."""
    # Ingestion reports a file that cannot be read.
    with contextlib.suppress(ClausewiseError, OSError), Source(path).text() as file:
        tail = ""
        while chunk := file.read(_CHUNK):
            if _RULE_FILE.search((tail + chunk).lower()):
                return True
            tail = chunk[-_OVERLAP:]
    return False
