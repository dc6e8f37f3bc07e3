"""The format versions of what users store: tables, segmenters and bundles."""

from pathlib import Path

from clausewise.errors import ClausewiseError

FORMAT_VERSION = 1
"""Of tables."""
PACKED_VERSION = 3
"""Of a packed network, and a bundle that holds one."""
RELATION_VERSION = 4
"""Of a bundle whose corrections state a relation."""
MODEL_FORMAT_VERSION = STUDENT_VERSION = 5
"""The newest, of a student or a scenario model that shortens pairs. Each model records the lowest that can read it."""
TABLE_VERSION_KEY = b"clausewise_format_version"
"""Where a Parquet file's metadata holds its format version."""


def check_version(version: int, path: Path, newest: int = FORMAT_VERSION) -> None:
    """Raise `ClausewiseError` if `path`, stored in format `version`, is newer than the `newest` that is read."""
    if version > newest:
        raise ClausewiseError(
            f"{path} has format version {version}, and this release reads up to {newest}. Upgrade Clausewise."
        )
