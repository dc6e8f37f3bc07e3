"""A network that is checked when its bundle opens, and loaded when it is first used."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from clausewise.errors import ClausewiseError
from clausewise.networks.descriptions import DESCRIPTION_FILE, check_files, read_description
from clausewise.networks.storing import choose_device

Model = TypeVar("Model")


class Deferred(Generic[Model]):
    """Calling it returns what `load` makes of the `kind` of model in `folder`. Threads may share it.

    The first call raises `ClausewiseError` if the folder has been removed or replaced in the meantime.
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

    def __call__(self) -> Model:
        with self._lock:
            if self._model is None:
                self._check_in_place()
                model = self._load(self._folder, self._device)
                self._check_in_place()  # Loading checks the files against the description that it found there.
                self._model = model
            return self._model

    def _check_in_place(self) -> None:
        if not (self._folder / DESCRIPTION_FILE).is_file() or read_description(self._folder) != self._description:
            raise ClausewiseError(
                f"The {self._kind} in {self._folder} was removed or replaced after its bundle was opened. Load the "
                "bundle again, and leave its folder in place while it is in use."
            )
