"""The split that a file's name or its folders give its records."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath

_SPLITS = {"train": "train", "dev": "dev", "val": "dev", "valid": "dev", "validation": "dev", "test": "test"}


def split_named(word: str) -> str | None:
    """`train`, `dev` or `test` for a word such as "Validation"; None for any other word."""
    return _SPLITS.get(word.strip().lower())


def splits_in(name: str) -> set[str]:
    """The splits that the words of a name stand for: `sharc_val.json` gives dev, and `latest.json` none."""
    return {split for word in re.split(r"[^A-Za-z]+", name) if (split := split_named(word))}


def innermost_split(folders: Sequence[str]) -> str | None:
    """The split of the last of these folder names to have one. A name with two, like `train_test`, has none."""
    return next((splits.pop() for splits in map(splits_in, reversed(folders)) if len(splits) == 1), None)


def folder_split(file: Path, root: Path | None) -> str | None:
    """The split that the folders from `root`, the path that the user gave, down to `file` give it. A zip is a folder.

    `root` itself must be named just as a split, since a project called `bot-test` is no test set.
    """
    if root is None:
        return None
    below = file.relative_to(root).parts
    is_zip = file.suffix.lower() == ".zip"
    root_split = split_named(PurePath(root.absolute().name).stem) if below or is_zip else None
    return innermost_split(below if is_zip else below[:-1]) or root_split


def folder_splits(files: Iterable[Path], root: Path | None) -> str:
    """Each file's `folder_split`, as one text for a stage's key, which knows only the files' names and content."""
    return " ".join(folder_split(file, root) or "-" for file in files)
