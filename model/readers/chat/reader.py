"""The `chat` reader: a prompt for each utterance, and the decision in its reply."""

import re
from collections.abc import Sequence

from clausewise.limits import QUESTION_CHARACTERS
from labeling.records import Utterance
from model.answers import Answer
from model.readers.chat.asking import NOT_UNDERSTOOD, ChatModel, Unreadable, json_in

UNREADABLE_FATE = "Each counts as an inquiry."

_PROMPT = """\
A person asks a question about the rule below. Use only the rule and what they have told you.

Rule:
{rule_text}

Their situation: {scenario}
Their question: {question}
{history}
Reply with exactly one of these, and nothing else:
- Yes, if what you know is enough to say that the answer to their question is yes.
- No, if it is enough to say that the answer is no.
- Irrelevant, if the rule is not about their question.
- Otherwise, one short yes-or-no question about a condition of the rule that is still open."""
_DECISION = re.compile(r"(yes|no|irrelevant)[ \t]*(?:$|[\n.!,:;(–—]|- )", re.IGNORECASE)
_HEDGE = re.compile(r"\W*(?:if|only|but|provided|as long as|unless|yes|no)\b", re.IGNORECASE)


def chat_answers(model: ChatModel, utterances: Sequence[Utterance]) -> list[Answer]:
    """Return the model's answer to each utterance. An unreadable reply is an inquiry with a probability of 0."""
    prompts = list(map(_prompt, utterances))
    answers = model.ask(dict.fromkeys(prompts, read_answer))
    return [answers.get(prompt, Answer("inquire", 0.0, [])) for prompt in prompts]


def _prompt(utterance: Utterance) -> str:
    history = "".join(f"You asked: {q} They said: {'Yes' if answer else 'No'}\n" for q, answer in utterance.history)
    scenario = utterance.scenario.strip() or "(not given)"
    return _PROMPT.format(
        rule_text=utterance.rule_text, scenario=scenario, question=utterance.question, history=history
    )


def read_answer(reply: str) -> Answer:
    """Return the decision that a reply begins with, or else its first question. "Yes, if…" is neither."""
    if reply.startswith(("{", "```json")):
        reply = str(json_in(reply).get("answer", ""))
    text = re.sub(r"[*`]", "", reply).strip(" \t\n\"“”'#-")
    text = re.sub(r"(?i)^(?:(?:final )?answer|reply|(?:follow-up )?question)\s*:\s*", "", text)
    if decision := _DECISION.match(text):
        if "?" in text or _HEDGE.match(text, decision.end()):
            raise Unreadable(NOT_UNDERSTOOD)
        return Answer(decision[1].lower(), 1.0, [])
    before, mark, _ = text.partition("?")
    question = re.split(r"\n|(?<=[.!:])\s+(?=[\"“]?[A-Z])", before)[-1].strip(' \t"“-')
    if not mark or len(question.split()) < 2 or len(question) >= QUESTION_CHARACTERS:
        raise Unreadable(NOT_UNDERSTOOD)
    return Answer("inquire", 1.0, [], follow_up=f"{question}?")
