"""Runs a user's reader class, so that a fault in it becomes one message that says where."""

import contextlib
import traceback
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from clausewise.errors import ClausewiseError
from clausewise.settings import Job
from model.protocol import Case, Runtime


class UserDecider:
    """A loaded instance of a user's `decider_class`, which messages call `name`."""

    def __init__(self, decider_class: Any, name: str, folder: Path, runtime: Runtime) -> None:
        _check_methods(decider_class, name)
        with _reporting_faults(name, "load"):
            self._decider, self._name = decider_class.load(folder, runtime), name
        if not callable(getattr(self._decider, "decide", None)):
            kind = type(self._decider).__name__
            raise ClausewiseError(f"The reader {name} returned a {kind} from load. It should return the loaded reader.")
        self.writes_questions: bool = getattr(self._decider, "writes_questions", True)

    def decide(self, cases: Sequence[Case]) -> Any:
        """Return what the user's `decide` returns, unchecked. It is not shown the utterances' ids."""
        anonymous = [case._replace(utterance=case.utterance._replace(utterance_id="")) for case in cases]
        with _reporting_faults(self._name, "decide"):
            returned = self._decider.decide(anonymous)
            return list(returned) if isinstance(returned, Iterator) else returned


def train_user_decider(
    decider_class: Any, name: str, rows: Sequence[Mapping[str, Any]], folder: Path, job: Job
) -> None:
    """Call the class's `train`, if it has one. Raise `ClausewiseError` if it fails, or if the class is no reader."""
    _check_methods(decider_class, name)
    if hasattr(decider_class, "train"):
        with _reporting_faults(name, "train"):
            decider_class.train(rows, folder, job)


def _check_methods(decider_class: Any, name: str) -> None:
    if missing := [method for method in ("load", "decide") if not callable(getattr(decider_class, method, None))]:
        raise ClausewiseError(
            f"The reader {name} has no {' or '.join(missing)}. A reader is a class with the class methods "
            "train(rows, folder, job) and load(folder, runtime), and the method decide(cases)."
        )


@contextlib.contextmanager
def _reporting_faults(name: str, method: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
        if frames:
            # The last line of the user's own file says more than a line deep inside a library.
            line = [frame for frame in frames if frame.filename == frames[0].filename][-1]
            place = f", at {line.filename}:{line.lineno}."
        else:
            place = ". Check its arguments: train(rows, folder, job) and load(folder, runtime) are class methods."
        cause = " ".join(str(error).split())
        raise ClausewiseError(f"The reader {name} raised {type(error).__name__}({cause}) in {method}{place}") from error
