"""Keeps sentence vectors on disk, so that only new and edited texts are read again."""

import hashlib
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from clausewise.networks.hub import TINY, model_folder
from clausewise.networks.text_models import SentenceEncoder


class VectorCache:
    """`encoder`'s vectors, through a file in `folder`. If that file cannot be used, it says so and goes on without."""

    def __init__(self, folder: Path, encoder: SentenceEncoder) -> None:
        self._encoder, self._is_usable = encoder, True
        self._path = folder / f"{_fingerprint(encoder.name)}.sqlite"

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """Return a unit-length row for each text."""
        if self._is_usable:
            try:
                return self._through_file(texts)
            except (sqlite3.Error, OSError) as error:
                self._is_usable = False
                print(f"Warning: vectors are not kept in {self._path} ({error}). You may delete it.", file=sys.stderr)
        return self._encoder.vectors(texts)

    def _through_file(self, texts: Sequence[str]) -> np.ndarray:
        keys = {text: hashlib.sha256(text.encode()).digest() for text in texts}
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            query = "SELECT vector FROM vectors WHERE key = ?"
            stored = {text: row[0] for text, key in keys.items() for row in database.execute(query, (key,))}
            if unread := [text for text in keys if text not in stored]:
                stored |= zip(unread, map(np.ndarray.tobytes, self._encoder.vectors(unread)), strict=True)
                rows = [(keys[text], stored[text]) for text in unread]
                database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        return np.stack([np.frombuffer(stored[text], np.float32) for text in texts])


def _fingerprint(model: str) -> str:
    """Changes with the model's revision, and when a model in a folder is saved again."""
    files = [] if model == TINY else sorted(file for file in model_folder(model).iterdir() if file.is_file())
    stamps = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]
