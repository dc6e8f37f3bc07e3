"""The `chat` reader: a prompt for each utterance, and the decision in its reply."""

import functools
import re
from collections.abc import Sequence

from clausewise.limits import QUESTION_CHARACTERS
from labeling.evidence.finding import MOST_INFERRED
from labeling.evidence.verdicts.reading import Context, read_verdict
from labeling.records import Utterance
from model.answers import Answer
from model.inputs import Dialogue
from model.readers.chat.asking import NOT_UNDERSTOOD, ChatModel, Unreadable, json_in
from segmenter.english.sentences import sentence_spans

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
_REPLIES = {True: "They said: Yes", False: "They said: No", None: "They could not say. Do not ask that again."}
_DECISION = re.compile(r"(yes|no|irrelevant)[ \t]*(?:$|[\n.!,:;(–—]|- )", re.IGNORECASE)


def chat_answers(model: ChatModel, dialogues: Sequence[Dialogue]) -> list[Answer]:
    """Return the model's answer to each utterance. An unreadable reply is an inquiry with a probability of 0."""
    prompts = list(map(_prompt, dialogues))
    readers = (functools.partial(read_answer, utterance=dialogue.utterance) for dialogue in dialogues)
    answers = model.ask(dict(zip(prompts, readers, strict=True)))
    return [answers.get(prompt, Answer("inquire", 0.0, [])) for prompt in prompts]


def _prompt(dialogue: Dialogue) -> str:
    utterance, turns = dialogue
    history = "".join(f"You asked: {turn.question} {_REPLIES[turn.reply.holds]}\n" for turn in turns)
    scenario = utterance.scenario.strip() or "(not given)"
    return _PROMPT.format(
        rule_text=utterance.rule_text, scenario=scenario, question=utterance.question, history=history
    )


def read_answer(reply: str, utterance: Utterance) -> Answer:
    """Return the decision that a reply begins with, or else its first question. "Yes, if…" is neither."""
    if reply.startswith(("{", "```json")):
        fields = json_in(reply)
        reply = "\n".join(
            str(value) for value in (fields.pop("answer", ""), *fields.values()) if isinstance(value, str)
        )
    text = re.sub(r"[*`]", "", reply).strip(" \t\n\"“”'#-")
    text = re.sub(r"(?i)^(?:(?:final )?answer|reply|(?:follow-up )?question)\s*:\s*", "", text)
    if decision := _DECISION.match(text):
        told = " ".join([utterance.rule_text, utterance.scenario, *(question for question, _ in utterance.history)])
        sentences = [line[slice(*span)] for line in text.split("\n") for span in sentence_spans(line, is_chat=True)]
        verdict = read_verdict(utterance.question, sentences, Context(told, is_prompted=True))
        if "?" in text or verdict != decision[1].lower():
            raise Unreadable(NOT_UNDERSTOOD)
        return Answer(decision[1].lower(), MOST_INFERRED, [])
    before, mark, _ = text.partition("?")
    question = re.split(r"\n|(?<=[.!:])\s+(?=[\"“]?[A-Z])", before)[-1].strip(' \t"“-')
    if not mark or len(question.split()) < 2 or len(question) >= QUESTION_CHARACTERS:
        raise Unreadable(NOT_UNDERSTOOD)
    return Answer("inquire", MOST_INFERRED, [], follow_up=f"{question}?")
