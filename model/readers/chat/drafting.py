"""A chat model drafts the rules of a rulebook."""

import dataclasses
import functools
import json
from collections.abc import Sequence

from clausewise.errors import ClausewiseError
from labeling.alignment.voting import agree
from labeling.rulebook.drafting.drafts import Passage, draft_rule, source_of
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


def chat_drafts(model: ChatModel, passages: Sequence[Passage]) -> dict[Passage, BookRule | None]:
    """Return each passage's rule, or None if it decides nothing. Where a draft is refused, `draft_rule` makes one."""
    prompts = {passage: _prompt(passage) for passage in passages}
    drafts = model.ask({prompt: functools.partial(_rule, passage) for passage, prompt in prompts.items()})
    rules = {}
    for passage, prompt in prompts.items():
        by_wording = draft_rule(passage)
        if prompt not in drafts:
            rule, extras = by_wording, {**(by_wording.extras if by_wording else {}), "review": _REFUSED}
        else:
            rule = drafts[prompt]
            extras = {**source_of(passage), "certainty": _agreement(rule, by_wording)}
        rules[passage] = rule and dataclasses.replace(rule, extras=extras)
    return rules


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


def _agreement(rule: BookRule | None, other: BookRule | None) -> float:
    """The share of the two drafts' conditions that the other has too. A model's own certainty would mean little."""
    if not (rule and other):
        return 0.0
    first, second = ([draft.span_of(condition) for condition in draft.conditions] for draft in (rule, other))
    shared = sum(any(agree(a, b) for b in theirs) for ours, theirs in ((first, second), (second, first)) for a in ours)
    return round(shared / (len(first) + len(second)), 2)
