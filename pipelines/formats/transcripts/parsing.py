"""A transcript's utterances, from its one record or from its rows of a spreadsheet."""

from collections.abc import Sequence
from typing import Any

from clausewise.errors import ClausewiseError
from labeling.records import Utterance
from pipelines.formats import limits
from pipelines.formats.dialogue_log import check_answer, dialogue_utterances, gather_fields
from pipelines.formats.rows import Row, text_field
from pipelines.formats.transcripts.dialogue import Dialogue
from pipelines.formats.transcripts.messages import Message, is_transcript, read_message, record_messages


def parse_transcript(
    rows: Sequence[Row], repairs: list[str], any_answer: bool, passed_over: list[str]
) -> list[Utterance]:
    """Return a transcript's utterances, as a log's dialogue gives them, or none if the person asks nothing.

    The kind of each repair is added to `repairs`, and the reason for each thing left out to `passed_over`.
    """
    fields, messages = _fields_and_messages(rows, passed_over)
    if not any_answer:
        check_answer(rows, fields)
    dialogue = Dialogue(passed_over, fields.get("question", ""))
    dialogue.read(messages)
    if not dialogue.question:
        passed_over.append("transcripts in which the person asks nothing")
        return []
    fields["question"] = dialogue.question
    if "answer" in fields or not dialogue.open_follow_up:
        passed_over += ["questions with no reply"] * len(dialogue.unanswered)
    if "answer" not in fields:
        if dialogue.decision:
            fields["answer"] = dialogue.decision.title()
        elif dialogue.open_follow_up:
            fields["answer"] = dialogue.open_follow_up
        else:
            passed_over.append("endings with no clear verdict")
    given = [fields["scenario"]] if "scenario" in fields else []
    counts = [*dialogue.volunteered_before, len(dialogue.volunteered)]
    *scenarios, fields["scenario"] = (_as_prose([*given, *dialogue.volunteered[:count]]) for count in counts)
    utterances = dialogue_utterances(rows[0], fields, dialogue.turns, repairs, any_answer)
    # An utterance holds only what had been said by then, or its scenario could answer the question that it asks.
    earlier = zip(utterances, scenarios, strict=False)
    return [*(utterance._replace(scenario=scenario) for utterance, scenario in earlier), utterances[-1]]


def _fields_and_messages(rows: Sequence[Row], passed_over: list[str]) -> tuple[dict[str, Any], list[Message]]:
    fields: dict[str, Any] = {"evidence": None} if "evidence" in rows[0].fields else {}
    messages: list[Message] = []
    for row in rows:
        try:
            if row.problem:
                raise ClausewiseError(row.problem)
            if is_transcript(row):
                messages += record_messages(row.fields["messages"], passed_over)
                gather_fields(row._replace(fields={**row.fields, "evidence": None}), fields)
                fields |= {"evidence": row.fields["evidence"]} if "evidence" in fields else {}
            else:
                if text_field(row.fields, "role") or text_field(row.fields, "content", limits.LINE_CHARACTERS):
                    messages += read_message(row.fields, passed_over)
                limits.check_limit(len(messages), limits.MESSAGES, "the transcript", "messages")
                gather_fields(row, fields)
        except ClausewiseError as error:
            raise row.error(error) from None
    return fields, messages


def _as_prose(sentences: Sequence[str]) -> str:
    """Chat messages often lack the full stop that would keep them apart."""
    stopped = [sentence + "." * sentence[-1].isalnum() for sentence in sentences[:-1]]
    return " ".join([*stopped, *sentences[-1:]])
