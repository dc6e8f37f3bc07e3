"""Finds, in a transcript's messages, the person's question, what they volunteered, the turns and the verdict."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from labeling.evidence.replies.clauses import bare_words
from labeling.evidence.replies.question import Question
from labeling.evidence.replies.reading import read_without_model
from labeling.evidence.verdicts.reading import UNSURE, Context, read_verdict
from labeling.records import Reading, Reply
from pipelines.formats.transcripts.messages import Message
from pipelines.formats.transcripts.sentences import (
    is_question,
    is_small_talk,
    sentences_of,
    separate_questions,
    statement_and_question,
    without_lead_in,
)

_SMALL_TALK = "greetings and other small talk"
_REQUEST = re.compile(r"\b(?:i|we) (?:want|need|would like|am (?:looking|trying|asking)|are (?:looking|trying))\b")
_NEXT_STEP = re.compile(
    r"(?:would you (?:like|prefer)|do you (?:want|wish|know how|need (?:help|any))"
    r"|are you ready|(?:can|may) (?:i|we))\b"
)
_ASIDE = re.compile(r"(?:oh,? )?(?:and )?(?:also|by the way|btw|i should (?:add|mention|say)(?: that)?)\b[,: ]*", re.I)
_REPLY_THEN_ASIDE = re.compile(r"(.+?)(?:,? (?:and|but) |[,;] (?=also|by the way|btw|i also|i['’]?m also))(.+)", re.I)
_TAKES_BACK = re.compile(r"\b(?:actually|wait|correction|i meant?|my mistake|i was wrong|scratch that)\b")
_CORRECTS_EARLIER = re.compile(r"\bi meant\b|\b(?:last|previous|earlier) (?:question|answer)\b|\bi said (?:yes|no)\b")
_CHECKS_PRESENCE = re.compile(r"\bare you (?:still )?(?:there|with me)$")
_ACKNOWLEDGES = re.compile(
    r"(?:(?:ok|okay|ah|oh) )?(?:i see|got it|noted|understood|let me (?:check|see)|bear with me|(?:one|just a) moment"
    r"|that is a shame|(?:thanks|thank you) for .*)$"
)
_BARE_REPLY = re.compile(r"(?:yes|yeah|yep|sure|no|nope)(?: please| thanks| i do| i am)?")
_TO_BOTH = re.compile(r"(?:(?P<yes>(?:yes )?(?:to )?both(?: yes)?|yes and yes)|no to both|(?:no )?neither|no and no)")


@dataclass
class Dialogue:
    """A transcript as it is read, a speaker at a time. Each thing that is left out adds its reason to `passed_over`."""

    passed_over: list[str]
    question: str = ""
    turns: list[Reply] = field(default_factory=list)
    volunteered: list[str] = field(default_factory=list)
    volunteered_before: list[int] = field(default_factory=list)
    """For each turn, how many sentences had been volunteered when its question was asked."""
    unanswered: list[str] = field(default_factory=list)
    """The assistant's latest questions, until the person replies."""
    verdict: str | None = None
    """`yes`, `no`, `irrelevant` or `UNSURE`."""
    _is_over: bool = False
    _has_side_question: bool = False
    """Whether the person's last message asked something other than their question."""
    _awaits_reply: bool = False
    """Whether the person asked about the last follow-up question, and may yet reply to it."""
    _after_verdict: list[str] = field(default_factory=list)
    """What the person has said since the verdict. It joins the scenario only if the assistant goes on."""

    def read(self, messages: Iterable[Message]) -> None:
        """Read all the messages. Those that one speaker sends in a row count as one."""
        for role, group in itertools.groupby(messages, key=lambda message: message.role):
            texts = [message.text for message in group]
            if self._is_over:
                self.passed_over += ["messages after the first dialogue"] * len(texts)
            elif role == "user":
                had_question = bool(self.question)
                self._hear_person(texts)
                self._has_side_question = had_question and any(map(is_question, sentences_of("\n".join(texts))))
            else:
                self._hear_assistant(texts)
        self.passed_over += ["person's sentences after the verdict"] * len(self._after_verdict)
        if not self.question:
            self._take_request_as_question()

    def _hear_assistant(self, texts: list[str]) -> None:
        sentences = self._without_small_talk(texts)
        questions = [part for s in sentences if is_question(s) for part in separate_questions(without_lead_in(s))]
        statements = [sentence for sentence in sentences if not is_question(sentence)]
        follow_ups = [question for question in questions if not Question.parse(question).is_open]
        if follow_ups and not self.question:
            self._take_request_as_question()
        if not self.question:
            self.passed_over += ["assistant's sentences before the person's question"] * len(sentences)
            return
        verdict = self._verdict_in(statements, texts)
        if (verdict or self.verdict) and follow_ups and all(_NEXT_STEP.match(bare_words(q)) for q in follow_ups):
            self.passed_over += ["offers that follow the verdict"] * len(questions)
            questions = follow_ups = []
        elif verdict and questions:
            verdict = UNSURE  # "Yes. How old are you?"
        if follow_ups or not verdict:
            self.passed_over += ["assistant's other sentences"] * len(statements)
        if questions or verdict:
            self.passed_over += ["questions with no reply"] * len(self.unanswered)
            self.unanswered = list(dict.fromkeys(questions))
        if follow_ups or verdict:
            self.volunteered += self._after_verdict
            self._after_verdict, self._awaits_reply = [], False
        if _CHECKS_PRESENCE.search(bare_words(texts[-1])):  # The next "yes" is a reply to this.
            self.passed_over += ["questions with no reply"] * len(self.unanswered)
            self.unanswered, self._awaits_reply = [], False
        self.verdict = None if follow_ups else verdict or self.verdict

    def _verdict_in(self, statements: list[str], texts: list[str]) -> str | None:
        if not statements:
            return None
        told = [*self.volunteered, *(f"{turn.question} {turn.text}" for turn in self.turns)]
        context = Context(" ".join(told), self.verdict, self._has_side_question)
        # Beside "I see" or "Let me check", a bare yes only acknowledges.
        waits = any(_ACKNOWLEDGES.match(bare_words(each)) for text in texts for each in sentences_of(text))
        is_bare = len(statements) == 1 and _BARE_REPLY.fullmatch(bare_words(statements[0]))
        return None if waits and is_bare else read_verdict(self.question, statements, context)

    def _hear_person(self, texts: list[str]) -> None:
        questions, self.unanswered = self.unanswered, []
        if not questions and self._awaits_reply:
            questions = [self.turns[-1].question]  # The assistant has explained it, and the person now replies.
        follow_ups = [question for question in questions if not Question.parse(question).is_open]
        if len(questions) > 1:
            self.passed_over.append("messages with two or more questions")
        self.passed_over += ["questions that are not yes or no"] * (len(questions) - len(follow_ups))
        if follow_ups:
            self._take_reply(follow_ups, len(questions), texts)
        elif questions and not self.verdict and (sentences := self._without_small_talk(texts)):
            # "34" means nothing without "How old are you?".
            is_whole = re.match(r"(?:i|my|we|our)\b", bare_words(sentences[0]))
            self.volunteered += sentences if is_whole else [*questions, *sentences]
        else:
            self._take_remarks(self._without_small_talk(texts))

    def _take_remarks(self, sentences: list[str]) -> None:
        """Take what the person says when no follow-up question is waiting."""
        for sentence in map(without_lead_in, sentences):
            halves = None if self.question else statement_and_question(sentence)
            if halves:
                self.volunteered.append(halves[0])
                self.question = halves[1]
            elif is_question(sentence) and not self.question:
                self.question = sentence
            elif is_question(sentence):
                self.passed_over.append("person's further questions")
                self._is_over = self.verdict is not None
            elif _BARE_REPLY.fullmatch(bare_words(sentence)):
                self.passed_over.append(_SMALL_TALK)
            elif self.verdict:
                self._after_verdict.append(sentence)
                # A verdict that follows would not fit the turns as they were read.
                self._is_over = self._is_over or bool(_TAKES_BACK.search(bare_words(sentence)))
            elif self.turns and _TAKES_BACK.search(bare_words(sentence)):
                self._doubt_last_turn(sentence)
            else:
                self.volunteered.append(sentence)

    def _take_reply(self, follow_ups: list[str], question_count: int, texts: list[str]) -> None:
        text, known = "\n".join(texts), len(self.volunteered)
        if self.turns and _CORRECTS_EARLIER.search(bare_words(text)):
            self._doubt_last_turn(text)
            replies = [Reply(question, text, None, Reading.SAYS_BOTH) for question in follow_ups]
        elif question_count > 1:
            both = _TO_BOTH.fullmatch(bare_words(text)) if len(follow_ups) == question_count else None
            is_plain = both and not any(Question.parse(question).is_negative for question in follow_ups)
            answer, reading = (bool(both["yes"]), Reading.WORDS) if both and is_plain else (None, Reading.TWO_QUESTIONS)
            replies = [Reply(question, text, answer, reading) for question in follow_ups]
        else:
            replies = [read_without_model(follow_ups[0], text)]
            self.volunteered += _asides(follow_ups[0], text)
        for reply in replies:
            earlier = [
                i for i, turn in enumerate(self.turns) if bare_words(turn.question) == bare_words(reply.question)
            ]
            if earlier and self.turns[earlier[-1]].answer is None:
                self.passed_over.append("unread replies to a question that was asked again")
                first_reply = self.turns[earlier[-1]]
                # It was no answer for the assistant either, but may tell something about the person.
                if first_reply.reading == Reading.NOT_UNDERSTOOD and first_reply.text not in self.volunteered:
                    self.volunteered.insert(known, first_reply.text)
                    known += 1
                del self.turns[earlier[-1]], self.volunteered_before[earlier[-1]]
            self.turns.append(reply)
            self.volunteered_before.append(known)
        self._awaits_reply = replies[-1].reading == Reading.ASKS_BACK

    def _doubt_last_turn(self, correction: str) -> None:
        last = self.turns[-1]
        self.turns[-1] = Reply(last.question, f"{last.text}\n{correction}", None, Reading.SAYS_BOTH)

    def _take_request_as_question(self) -> None:
        """Some people only say what they want: "I'd like to claim the grant"."""
        requests = [sentence for sentence in self.volunteered if _REQUEST.search(bare_words(sentence))]
        if requests:
            self.question = requests[-1]
            self.volunteered.remove(self.question)

    def _without_small_talk(self, texts: list[str]) -> list[str]:
        sentences = [sentence for text in texts for sentence in sentences_of(text)]
        kept = [sentence for sentence in sentences if not is_small_talk(sentence)]
        self.passed_over += [_SMALL_TALK] * (len(sentences) - len(kept))
        return kept

    @property
    def open_follow_up(self) -> str | None:
        """The one yes-or-no question that the person left without answering, if the transcript ends so."""
        is_follow_up = len(self.unanswered) == 1 and not Question.parse(self.unanswered[0]).is_open
        return self.unanswered[0].rstrip(".") + "?" * ("?" not in self.unanswered[0]) if is_follow_up else None

    @property
    def decision(self) -> str | None:
        """The verdict, if it is a sure one."""
        return None if self.verdict == UNSURE else self.verdict


def _asides(question: str, reply: str) -> list[str]:
    """What a reply tells beyond its answer: the second sentence of "Yes. I also care for my son."."""
    sentences = [sentence for sentence in sentences_of(reply) if not is_question(sentence)]
    halves = _REPLY_THEN_ASIDE.fullmatch(sentences[0]) if sentences else None
    if halves and read_without_model(question, halves[1]).answer is not None:
        sentences[:1] = halves.groups()
    asides, is_answered = [], False
    for sentence in sentences:
        own_reading, marker = read_without_model(question, sentence), _ASIDE.match(sentence)
        says_more = own_reading.reading == Reading.NOT_UNDERSTOOD and not is_small_talk(sentence)
        is_marked = marker or bare_words(sentence).endswith(("by the way", "btw"))
        if says_more and (is_marked or is_answered) and len(sentence.split()) > 2:
            asides.append(sentence[marker.end() if marker else 0 :])
        is_answered |= own_reading.answer is not None
    return asides
