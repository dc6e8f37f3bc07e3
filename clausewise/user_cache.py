"""The folder for what all of a user's stores and commands share."""

import os
from pathlib import Path

CACHE_VARIABLE = "CLAUSEWISE_CACHE"


def user_cache() -> Path:
    """Return `$CLAUSEWISE_CACHE`, or else `clausewise` in the user's cache folder. It may not exist yet."""
    general = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    return Path(os.environ.get(CACHE_VARIABLE) or general / "clausewise").expanduser().absolute()
