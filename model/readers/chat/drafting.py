"""A chat model drafts the rules of a rulebook."""

import functools
import json
from collections.abc import Sequence

from clausewise.errors import ClausewiseError
from labeling.rulebook.carrying_over import flagged
from labeling.rulebook.drafting.drafts import Draft, Passage, checked_against_text, draft_rule
from labeling.rulebook.drafting.second_reading import SecondReading
from labeling.rulebook.file.reading import parse_rulebook, sound_rules
from labeling.rulebook.rules import BookRule
from model.readers.chat.asking import NOT_UNDERSTOOD, ChatModel, Unreadable, json_in
from model.readers.chat.quoting import exact_quote

_PROMPT = """\
Rule{place}:
{rule_text}

{task} List the conditions that decide the answer. Reply with only JSON, in this form:
{{"question": "Can I get the grant?",
 "conditions": [
  {{"id": "age", "quote": "over 60", "question": "Are you over 60?", "negated": false}},
  {{"id": "tenant", "quote": "do not own your home", "question": "Do you own your home?", "negated": true}}],
 "logic": {{"all": ["age", "tenant"]}}}}
Copy each quote exactly from the rule. A condition is true when its quote, as written, holds. Set negated where Yes to \
its question makes it false. The logic is an id, {{"all": [...]}}, {{"any": [...]}} or {{"not": ...}}, and is true \
when the answer is Yes."""
_WRITE_A_QUESTION = (
    'Write the yes-or-no question that this rule answers for a person. If it decides nothing, reply {"question": null}.'
)
_REFUSED = "The chat model's draft could not be used, so this one was read from the wording."


def chat_drafts(
    model: ChatModel, passages: Sequence[Passage], reading: SecondReading | None
) -> dict[Passage, Draft | None]:
    """Return each passage's draft, or None if it decides nothing. Where one is refused, `draft_rule` makes it."""
    prompts = {passage: _prompt(passage) for passage in passages}
    rules = model.ask({prompt: functools.partial(_rule, passage) for passage, prompt in prompts.items()})
    drafts: dict[Passage, Draft | None] = {}
    for passage, prompt in prompts.items():
        if prompt in rules:
            rule = rules[prompt]
            drafts[passage] = checked_against_text(rule, passage, reading) if rule else None
        elif draft := draft_rule(passage, reading):
            drafts[passage] = Draft(flagged(draft.rule, _REFUSED), flagged(draft.with_tests, _REFUSED))
        else:
            drafts[passage] = None
    return drafts


def _prompt(passage: Passage) -> str:
    place = f" (under {' > '.join(passage.headings)})" if passage.headings else ""
    task = f"A person asks: {passage.question}" if passage.question else _WRITE_A_QUESTION
    return _PROMPT.format(place=place, rule_text=passage.rule_text, task=task)


def _rule(passage: Passage, reply: str) -> BookRule | None:
    draft, text = json_in(reply), passage.rule_text
    if not passage.question and draft.get("question", "") is None:
        return None
    try:
        conditions = [
            {name: condition.get(name) for name in ("id", "question", "negated")}
            | {"quote": exact_quote(text, condition["quote"])}
            for condition in draft["conditions"]
        ]
        fields = {"rule_text": text, "question": passage.question or draft["question"], "logic": draft["logic"]}
        # It must pass the checks that a person's rulebook does.
        book = parse_rulebook(json.dumps({**fields, "conditions": conditions}), "reply")
        if book.faults:
            raise Unreadable("unsound rule")
        return sound_rules(book, "reply")[0]
    except (ClausewiseError, LookupError, TypeError, AttributeError):
        raise Unreadable(NOT_UNDERSTOOD) from None
