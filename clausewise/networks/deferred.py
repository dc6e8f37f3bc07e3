"""A network that is checked when its bundle opens, and loaded when it is first used."""

import os
import tempfile
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from clausewise.errors import ClausewiseError
from clausewise.networks.descriptions import DESCRIPTION_FILE, check_files, damaged, read_description
from clausewise.networks.storing import choose_device

Model = TypeVar("Model")

_CHUNK_BYTES = 1 << 24


class Deferred(Generic[Model]):
    """Calling it returns what `load` makes of the `kind` of model in `folder`. Threads may share it.

    Its files stay open until then, so the folder may be removed or replaced in the meantime.
    """

    def __init__(self, load: Callable[[Path, str], Model], folder: Path, kind: str, device: str) -> None:
        self._load, self._folder, self._kind, self._device = load, folder.resolve(), kind, device
        self._description, self._lock = read_description(folder, kind), threading.Lock()
        self._model: Model | None = None
        if "digests" not in self._description:  # Only loading can tell whether release 0.1's files are whole.
            self._model = load(folder, device)
            return
        choose_device(device)
        check_files(folder, self._description)
        names = [DESCRIPTION_FILE, *self._description["digests"]]
        self._files = {name: os.open(folder / name, os.O_RDONLY) for name in names}
        self._close = weakref.finalize(self, _close_all, list(self._files.values()))

    def __call__(self) -> Model:
        with self._lock:
            if self._model is None:
                self._model = self._load(self._folder, self._device) if self._is_in_place() else self._from_open_files()
                self._close()
            return self._model

    def _is_in_place(self) -> bool:
        try:
            is_same = all(
                os.path.samestat(os.fstat(held), (self._folder / n).stat()) for n, held in self._files.items()
            )
            return is_same and read_description(self._folder) == self._description
        except (OSError, ClausewiseError):
            return False

    def _from_open_files(self) -> Model:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch).resolve() / self._folder.name
            for name, held in self._files.items():
                if (copy := (folder / name).resolve()).is_relative_to(folder.parent):
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    with copy.open("wb") as file:
                        while chunk := os.pread(held, _CHUNK_BYTES, file.tell()):
                            file.write(chunk)
            if read_description(folder) != self._description:
                raise damaged(self._folder, self._kind, "it was overwritten after the bundle was opened")
            return self._load(folder, self._device)


def _close_all(descriptors: list[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)
