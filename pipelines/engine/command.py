"""The base of the public tasks. Each is a command: it opens a run, requires stages, and reports."""

from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, ClassVar

import luigi

from clausewise.errors import ClausewiseError
from pipelines.engine.failures import explain, report_failure
from pipelines.engine.options import CommonOptions, configured, declared_by, resolve
from pipelines.engine.stage import Stage
from pipelines.engine.store.reviews import pin_sheets
from pipelines.engine.store.runs import Run, check_aliases
from pipelines.engine.summary import summary


def upstream(task: luigi.Task) -> list[Stage]:
    """Each stage of a task's own run that it needs, directly or through another, once."""
    stages: dict[Stage, None] = {}
    pending = list(task.requires())
    while pending:
        if isinstance(stage := pending.pop(), Stage) and stage not in stages:
            stages[stage] = None
            pending += stage.requires()
    return list(stages)


class Command(CommonOptions):
    """A public task. A subclass lists its `stages`, and inherits its options."""

    stages: ClassVar[Sequence[type[Stage]]] = ()
    """The command's last stages; they require the rest."""
    only_scores: ClassVar[bool] = False
    """Whether the command needs labels only to train a reader."""
    _run: Run | None = None
    _lock: IO[bytes] | None = None
    _error: ClausewiseError | None = None

    def requires(self) -> list[Stage]:
        stages = [stage(str(self._open().folder)) for stage in self.stages]
        return [stage for stage in stages if self.wants(stage)]

    def wants(self, stage: Stage) -> bool:
        return True

    @property
    def title(self) -> str:
        return type(self).__name__

    @property
    def sweep(self) -> Run | None:
        """The run that this one is a part of."""
        return None

    def given(self) -> dict[str, Any]:
        return configured() | {name: value for name, value in self.param_kwargs.items() if value is not None}

    def settings(self) -> dict[str, Any]:
        return resolve(declared_by(type(self)), self.given(), self.only_scores)

    def announce(self, run: Run) -> None:
        """Called once the run is open, before any stage."""

    def report(self, run: Run) -> str:
        return summary(run)

    def output(self) -> luigi.LocalTarget:
        """The run's folder."""
        return luigi.LocalTarget(str(self._open().folder))

    def complete(self) -> bool:
        """True once the command has run here, for as long as nothing that it read has changed."""
        self._error = None
        if self._run is None or self._run.status == "running":
            return False
        try:
            if self._run.status == "succeeded" and (self.sweep or self.is_current()):
                return True
        except (ClausewiseError, OSError):
            pass  # The next run meets the same fault, and reports it.
        if not self.sweep:  # A sweep starts afresh as a whole.
            self._run = None
        return False

    def is_current(self) -> bool:
        return all(stage.is_current() for stage in self.requires())

    def run(self) -> None:
        run = self._open()
        try:
            run.finish()
        except OSError as error:
            raise self._fail(error, run.store) from None
        print(self.report(run))

    def __getstate__(self) -> dict[str, Any]:
        """Where processes spawn, as on macOS, a worker gets a pickled task. The lock stays with this process."""
        return {**vars(self), "_lock": None}

    def _open(self) -> Run:
        if self._error:
            raise self._error
        if self._run is None:
            store = Path.cwd()
            try:
                options = self.settings()
                store = Path(options["out"])
                check_aliases(store, options["name"])
                options = pin_sheets(options)
                if self._lock:
                    self._lock.close()
                self._run, self._lock = Run.start(store, self.title, options, self.sweep)
                stages = upstream(self)
                libraries = {library for stage in stages for library in stage.fragile_imports}
                self._run.note(planned=sorted(type(s).__name__ for s in stages), fragile_imports=sorted(libraries))
                self.announce(self._run)
            except (ClausewiseError, OSError) as error:
                raise self._fail(error, store) from None
        return self._run

    def _fail(self, error: Exception, store: Path) -> ClausewiseError:
        self._error = explain(error, store) or ClausewiseError(str(error))
        report_failure(self._run or self.sweep, str(self._error))
        return self._error
