"""A user's labeling function: the forms that it may take, and the answers that it may give."""

import itertools
import math
import numbers
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from clausewise.plugins import guarded
from labeling.alignment.labelers.checks import checked_span, is_relation
from labeling.records import STATES
from segmenter.units import Span

Pair = tuple[str, str]
"""A rule text and a follow-up question about it."""
FileName = str | os.PathLike[str]


class Proposal(NamedTuple):
    """A labeling function's full answer. It has either a `quote` or a `span`."""

    quote: str | None = None
    """Words of the rule text. If the text does not have them, the function abstains."""
    span: Span | None = None
    confidence: float = 1.0
    """From 0 to 1. It scales the weight of the vote."""
    negated: bool | None = None
    """Whether Yes to the question makes the unit, as written, false. None leaves that to the labeller."""
    relation: str | None = None
    """`same`, `stronger` (only Yes settles the unit) or `weaker` (only No does). None leaves it to the labeller."""


@dataclass(frozen=True)
class LabelingFunction:
    """A named `function` of `(rule_text, question)`, which returns a quote, a `(start, end)`, a `Proposal` or None.

    One that is `about` scenarios takes `(scenario, unit_text)`, and returns one of `STATES`, True, False or None.
    """

    name: str
    function: Callable[..., Any]
    weight: float = 1.0
    """The weight of its vote. The built-in functions weigh about 1 each."""
    files: Sequence[FileName] = ()
    """The files and folders that it reads. When their content changes, a run asks the function again."""
    resources: Mapping[str, Any] = field(default_factory=dict)
    """Passed to `function` as keyword arguments."""
    batch: bool = False
    """Whether `function` takes a list of `(rule_text, question)` pairs, and returns an answer for each."""
    batch_size: int = 256
    cache: bool = True
    """Whether a run keeps its answers in the store."""
    about: str = "questions"

    def __post_init__(self) -> None:
        if self.about not in ("questions", "scenarios"):
            raise ClausewiseError(f"{self.name} can be about 'questions' or 'scenarios', not {shorten(self.about)}.")
        if not (isinstance(self.weight, numbers.Real) and 0 < float(self.weight) < math.inf):
            raise ClausewiseError(f"The weight of {self.name} should be a number above 0, not {shorten(self.weight)}.")
        if not (isinstance(self.batch_size, int) and self.batch_size > 0):
            raise ClausewiseError(f"The batch_size of {self.name} should be 1 or more, not {shorten(self.batch_size)}.")
        files: Any = [self.files] if isinstance(self.files, str | os.PathLike) else self.files
        try:
            object.__setattr__(self, "files", tuple(map(os.fspath, files)))
        except TypeError:
            raise ClausewiseError(f"The files of {self.name} should be paths, not {shorten(files)}.") from None

    def __call__(self, *arguments: Any) -> Any:
        """Return what `function` does, given its resources."""
        return self.function(*arguments, **self.resources)

    def proposals(self, pairs: Sequence[Pair], names_failures: bool = False) -> Iterator[Proposal | None]:
        """Yield the checked answer for each pair. `names_failures` turns an exception into a `ClausewiseError`."""
        return self._answers(pairs, _checked, names_failures)

    def states(self, pairs: Sequence[Pair], names_failures: bool = False) -> Iterator[str | None]:
        """As `proposals`, for a function about scenarios."""
        return self._answers(pairs, _checked_state, names_failures)

    def _answers(
        self, pairs: Sequence[Pair], check: Callable[[Any, Pair, str], Any], names_failures: bool
    ) -> Iterator[Any]:
        author = f"The labeling function {self.name}"
        ask: Callable[..., Any] = self._ask_batch if self.batch else self.__call__
        ask = guarded(ask, author) if names_failures else ask
        size = self.batch_size if self.batch else 1
        for start in range(0, len(pairs), size):
            batch = list(pairs[start : start + size])
            answers = ask(batch) if self.batch else [ask(*batch[0])]
            if not isinstance(answers, list) or len(answers) != len(batch):
                raise ClausewiseError(
                    f"{author} gave {shorten(answers)} for a batch of {len(batch)}. It should give a list, with an "
                    "answer or None for each pair."
                )
            yield from map(check, answers, batch, itertools.repeat(author))

    def _ask_batch(self, batch: list[Pair]) -> Any:
        answers = self(list(batch))
        is_listable = hasattr(answers, "__iter__") and not isinstance(answers, str | Mapping | Proposal)
        return list(answers) if is_listable else answers


def labeling_function(
    function: Callable[..., Any] | None = None,
    *,
    name: str | None = None,
    weight: float = 1.0,
    files: Sequence[FileName] = (),
    resources: Mapping[str, Any] | None = None,
    batch: bool = False,
    batch_size: int = 256,
    cache: bool = True,
    about: str = "questions",
) -> Any:
    """Decorate a function, to make it a `LabelingFunction` with these fields. `name` is by default the function's."""

    def decorate(decorated: Callable[..., Any]) -> LabelingFunction:
        if not callable(decorated):
            raise ClausewiseError(f"labeling_function takes keywords only, as in name={shorten(decorated)}.")
        return LabelingFunction(
            name or _name_of(decorated), decorated, weight, files, resources or {}, batch, batch_size, cache, about
        )

    return decorate if function is None else decorate(function)


def as_labeling_function(source: Any) -> LabelingFunction:
    """Return a function or callable object as a `LabelingFunction`, whose fields are its attributes of those names."""
    if isinstance(source, LabelingFunction):
        return source
    if isinstance(source, type):
        raise ClausewiseError(f"{source.__name__} is a class. A labeling function may be an instance of it.")
    if not callable(source):
        raise ClausewiseError(f"{shorten(source)} should be a function of (rule_text, question), or a list of them.")
    fields: dict[str, Any] = {
        name: getattr(source, name) for name in ("weight", "files", "batch_size", "about") if hasattr(source, name)
    }
    # An object may well have a method `batch`, or a dict `cache`, of its own.
    fields |= {name: value for name in ("batch", "cache") if isinstance(value := getattr(source, name, None), bool)}
    return LabelingFunction(_name_of(source), source, **fields)


def functions_about(subject: str, sources: Iterable[Any]) -> list[LabelingFunction]:
    """Return those of a user's functions that are about `subject`: `questions` or `scenarios`."""
    return [function for function in map(as_labeling_function, sources) if function.about == subject]


def _name_of(source: Any) -> str:
    partial_of = getattr(source, "func", None)
    names = getattr(source, "__name__", None), getattr(source, "name", None), getattr(partial_of, "__name__", None)
    return next((name for name in names if isinstance(name, str)), type(source).__name__)


def _checked(answer: Any, pair: Pair, author: str) -> Proposal | None:
    if answer is None:
        return None
    rule_text, question = pair
    if isinstance(answer, Mapping) and answer.keys() <= set(Proposal._fields):
        answer = Proposal(**answer)
    proposal = answer if isinstance(answer, Proposal) else Proposal(answer) if isinstance(answer, str) else None
    quote, span, confidence, negated, relation = proposal or Proposal(span=answer)
    fault = None
    if quote is not None and (span is not None or not isinstance(quote, str)):
        fault = "either a quote, as text, or a span"
    elif not (isinstance(confidence, numbers.Real) and 0 <= float(confidence) <= 1):
        fault = "a confidence from 0 to 1"
    elif negated not in (None, True, False):
        fault = "True, False or None as negated"
    elif not is_relation(relation):
        fault = "'same', 'stronger', 'weaker' or None as relation"
    if fault:
        raise ClausewiseError(f"{author} gave {shorten(answer)} for {shorten(question)}. It should give {fault}.")
    if span is not None:
        span = checked_span(rule_text, question, span, author)
    if not confidence or not (span or any(map(str.isalnum, quote or ""))):
        return None
    return Proposal(quote, span, float(confidence), None if negated is None else bool(negated), relation)


def _checked_state(answer: Any, pair: Pair, author: str) -> str | None:
    if answer is None or (isinstance(answer, str) and answer in STATES):
        return answer
    if not isinstance(answer, str | Iterable) and answer in (True, False):
        return STATES[not answer]
    raise ClausewiseError(
        f"{author} gave {shorten(answer)} for {shorten(pair[1])}. It should give True, False, 'neutral' or None."
    )
