"""`clausewise sample`."""

import shutil
from pathlib import Path

from clausewise.errors import ClausewiseError

_FILES = Path(__file__).parents[1] / "sample" / "council"


def sample(folder: Path) -> None:
    """Copy the sample's pages, chat export and rulebook into `folder`. It overwrites nothing."""
    sources = [*sorted((_FILES / "pages").iterdir()), _FILES / "chats.jsonl", _FILES / "benefits.yaml"]
    copies = {folder / source.relative_to(_FILES): source for source in sources}
    for copy, source in copies.items():
        if copy.exists() and not (copy.is_file() and copy.read_bytes() == source.read_bytes()):
            raise ClausewiseError(f"{copy} exists, and differs from the sample's. Name another folder.")
    for copy, source in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
        print(copy)
