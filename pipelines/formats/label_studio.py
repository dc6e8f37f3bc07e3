"""Label Studio: tasks with our spans as predictions, and its JSON export as corrections."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from clausewise.errors import ClausewiseError, shorten
from labeling.alignment.records import Alignment
from labeling.alignment.voting import agree
from pipelines.formats.rows import Row
from segmenter.units import Span, rule_id

_LABELS = {False: "Yes makes it true", True: "Yes makes it false"}
"""By `negated`."""
_CHOICES = {
    "same": "Yes and No both settle this",
    "stronger": "Only Yes settles this",
    "weaker": "Only No settles this",
}
"""By `relation`."""
CONFIG = f"""\
<View>
  <Header value="$question"/>
  <Text name="help" value="Mark the words that this question asks about, and what the answer Yes does to their clause. \
If the rule has no such words, submit with nothing marked."/>
  <Labels name="span" toName="rule_text">
    <Label value="{_LABELS[False]}" background="#0072b2"/>
    <Label value="{_LABELS[True]}" background="#d55e00"/>
  </Labels>
  <Text name="rule_text" value="$rule_text"/>
  <Choices name="settles" toName="rule_text" choice="single" showInline="true">
    <Choice value="{_CHOICES["same"]}"/>
    <Choice value="{_CHOICES["stronger"]}"/>
    <Choice value="{_CHOICES["weaker"]}"/>
  </Choices>
</View>
"""


def task_of(rule_text: str, alignment: Alignment) -> dict[str, Any]:
    """Return one question's task. An abstention has a prediction with nothing marked."""
    regions = [
        {
            "from_name": "span",
            "to_name": "rule_text",
            "type": "labels",
            "value": {"start": a, "end": b, "text": rule_text[a:b], "labels": [_LABELS[bool(alignment.negated)]]},
        }
        for a, b in filter(None, [alignment.span])
    ]
    if (relation := alignment.known_relation) and relation != "same":
        choice = {"choices": [_CHOICES[relation]]}
        regions.append({"from_name": "settles", "to_name": "rule_text", "type": "choices", "value": choice})
    return {
        "data": {"question": alignment.question, "rule_text": rule_text, "rule_id": rule_id(rule_text)},
        "predictions": [{"model_version": "clausewise", "score": alignment.confidence or 0.0, "result": regions}],
    }


def is_task(row: Row) -> bool:
    """Whether a JSON record is one of Label Studio's."""
    return isinstance(row.fields.get("data"), dict) and not row.fields.keys().isdisjoint({"annotations", "predictions"})


class _Opinion(NamedTuple):
    annotator: str
    spans: list[Span]
    negated: bool | None
    relation: str | None
    time: str
    is_ground_truth: bool

    def agrees(self, other: "_Opinion") -> bool:
        if not (self.spans and other.spans):
            return self.spans == other.spans
        reads_alike = (self.negated, self.relation or "same") == (other.negated, other.relation or "same")
        return reads_alike and any(agree(a, b) for a in self.spans for b in other.spans)


def correction_fields(row: Row, warn: Callable[[str], None]) -> dict[str, Any] | None:
    """Return a task's annotations as the fields of a corrections row, or None if they settle nothing.

    Where annotators disagree, `warn` is told. One that is marked as ground truth then wins, or else a majority.
    """
    try:
        data = {name: row.fields["data"][name] for name in ("question", "rule_text")}
        submitted = [item for item in row.fields.get("annotations") or () if not item.get("was_cancelled")]
        opinions = sorted(
            (_opinion(data["rule_text"], *pair) for pair in enumerate(submitted, 1)), key=lambda o: o.time
        )
    except (LookupError, TypeError, AttributeError) as error:
        raise ClausewiseError(
            f"this is not a task from `clausewise export` in Label Studio's full JSON export ({error!r})."
        ) from None
    if not opinions:
        return None
    latest = list({opinion.annotator: opinion for opinion in opinions}.values())
    voters = [opinion for opinion in opinions if opinion.is_ground_truth][-1:] or latest
    chosen = max(reversed(voters), key=lambda opinion: sum(map(opinion.agrees, voters)))
    has_majority = 2 * sum(map(chosen.agrees, voters)) > len(voters)
    if not all(map(chosen.agrees, latest)):
        said = "; ".join(f"{opinion.annotator}: {_said(data['rule_text'], opinion)}" for opinion in latest)
        fate = f"Taken: {_said(data['rule_text'], chosen)}" if has_majority else "It is left out"
        warn(f"{row.position}, annotators disagree on {shorten(data['question'])} ({said}). {fate}.")
    marked = {"spans": chosen.spans, "negated": chosen.negated, "relation": chosen.relation, "checked_at": chosen.time}
    return {**data, "rule_id": rule_id(data["rule_text"]), **marked} if has_majority else None


def _opinion(text: str, number: int, annotation: Mapping[str, Any]) -> _Opinion:
    regions = [region["value"] for region in annotation["result"] if region.get("type", "labels") == "labels"]
    polarities = {label: negated for negated, label in _LABELS.items()}
    negated = polarities.get(next(iter(regions[0].get("labels") or ()), "")) if regions else None
    user = annotation.get("completed_by")
    name = (user.get("email") or user.get("id")) if isinstance(user, dict) else user
    annotator = f"annotation {number}" if name is None else f"annotator {name}"
    time = str(annotation.get("updated_at") or "")
    spans, relation = [_span(text, region) for region in regions], _relation(annotation["result"])
    return _Opinion(annotator, spans, negated, relation, time, bool(annotation.get("ground_truth")))


def _relation(result: Sequence[Mapping[str, Any]]) -> str | None:
    chosen = [choice for item in result if item.get("from_name") == "settles" for choice in item["value"]["choices"]]
    relation = next((relation for relation, choice in _CHOICES.items() if chosen == [choice]), None)
    if chosen and not relation:
        raise ClausewiseError(f"'settles' is {shorten(chosen)}. Choose one of: {'; '.join(_CHOICES.values())}.")
    return relation


def _span(text: str, region: Mapping[str, Any]) -> Span:
    """The region's offsets in characters. Some versions count as JavaScript does, where an emoji is two."""

    def words(marked: str) -> list[str]:
        return marked.replace("\\n", "\n").split()  # Label Studio writes a line end as a backslash and an n.

    start, end, marked = region["start"], region["end"], region.get("text")
    as_utf_16 = [len(text.encode("utf-16-le")[: 2 * at].decode("utf-16-le", "ignore")) for at in (start, end)]
    for first, last in ((start, end), as_utf_16):
        found = text[first:last]
        if 0 <= first < last <= len(text) and (marked is None or words(found) == words(marked)):
            return first + len(found) - len(found.lstrip()), first + len(found.rstrip())
    raise ClausewiseError(
        f"the span {shorten(marked)} is not at its offsets, {start} to {end}, which hold {shorten(text[start:end])}. "
        "Mark it again in Label Studio."
    )


def _said(text: str, opinion: _Opinion) -> str:
    if not opinion.spans:
        return "no condition"
    words = shorten(text[slice(*opinion.spans[0])], 60)
    return ", ".join(filter(None, [words, "negated" * bool(opinion.negated), opinion.relation]))
