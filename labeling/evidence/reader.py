"""The one reader of what people say: replies to a question, and scenarios."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from clausewise.answer_file import AnswerFile, Keep, recalled_in_parts
from clausewise.errors import ClausewiseError, shorten
from clausewise.limits import SCENARIO_CHARACTERS, check_limit
from clausewise.networks.hub import fetch_model
from labeling.evidence.arithmetic.calculation import calculate
from labeling.evidence.finding import Amount, Claim, Finding
from labeling.evidence.numbers import amount_by_numbers, by_numbers, claim_calculations
from labeling.evidence.replies.reading import asserted_part, read_without_model
from labeling.records import FOR_THE_MODEL, Reading, Reply
from labeling.semantic_models import EMBEDDING_MODEL, EVIDENCE_MODEL, is_student

if TYPE_CHECKING:
    from clausewise.networks.text_models import SentenceEncoder
    from labeling.evidence.judge import Judge

SaidTurn = tuple[str, bool | str | None]
"""A follow-up question, with True, False, the person's own words, or None for "I don't know"."""
ScenarioClaims = tuple[str, Sequence[Claim]]

_SCENARIOS_AT_ONCE = 128
_BARE = {"yes": True, "no": False}


def read_reply(question: str, reply: str, *, model: str | None = EVIDENCE_MODEL) -> bool | None:
    """Return True if `reply` says yes to `question`, False if it says no, and None if that is in doubt.

    Plain words ("afraid not") and numbers ("it's £850") need no model. Any other reply goes to the entailment `model`,
    a hub name or a folder, which is downloaded on first use. With None, such a reply gives None.
    """
    if not isinstance(question, str) or not isinstance(reply, str):
        raise ClausewiseError("read_reply takes a question and a reply, both as text.")
    return EvidenceReader(model).replies([(question, reply)])[question, reply].holds


@dataclass(frozen=True)
class EvidenceReader:
    """Gives a `Finding` for a statement and a condition. Its models load on the torch `device` when first needed.

    With an `entailment_model` of None or `none`, it reads only plain words and plain numbers.
    """

    entailment_model: str | None = EVIDENCE_MODEL
    device: str = "auto"
    embedding_model: str = EMBEDDING_MODEL

    @property
    def has_models(self) -> bool:
        """Whether it reads more than plain words and numbers."""
        return not {self.entailment_model, self.embedding_model} & {None, "none"}

    @property
    def encoder(self) -> "SentenceEncoder | None":
        """Its sentence encoder, if it has models."""
        if not self.has_models:
            return None
        from clausewise.networks.text_models import SentenceEncoder

        return SentenceEncoder.shared(fetched(self.embedding_model), self.device)

    def load_models(self) -> None:
        """Load the models now, and not when they are first needed."""
        if self.has_models:
            self.scenarios([("I rent a flat.", [Claim("Do you rent?", "you rent", False)])])
            self._judge  # noqa: B018  (reading it loads the entailment model)

    def replies(self, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Finding]:
        """Return, for each distinct (question, reply), whether the reply says Yes. The model reads in batches."""
        plain = {pair: read_without_model(*pair) for pair in pairs}
        findings = {pair: Finding.of(reply) for pair, reply in plain.items()}
        left = {pair: reply for pair, reply in plain.items() if reply.reading in FOR_THE_MODEL}
        if left and self.has_models:
            from labeling.evidence.replies.meaning import judged_replies  # Here, since it loads NumPy and SciPy.

            findings.update(zip(left, judged_replies(list(left.values()), self._judge), strict=True))
        return findings

    def histories(self, histories: Sequence[Sequence[SaidTurn]]) -> list[list[Finding]]:
        """Return, for each turn of each history, whether it says Yes."""
        worded = [(question, said) for turns in histories for question, said in turns if isinstance(said, str)]
        for question, said in worded:
            check_limit(len(said), SCENARIO_CHARACTERS, f"The reply to {shorten(question)}", "characters")
        read = self.replies(pair for pair in worded if pair[1].lower() not in _BARE)

        def finding(question: str, said: bool | str | None) -> Finding:
            if said is None:
                return Finding(reading=Reading.UNSURE)
            if not isinstance(said, str):
                return Finding.stated(bool(said), "Yes" if said else "No")
            # As in a log, a bare Yes or No is about the question as it is written.
            return read.get((question, said)) or Finding.stated(_BARE[said.lower()], said)

        return [[finding(*turn) for turn in turns] for turns in histories]

    def scenarios(self, cases: Sequence[ScenarioClaims]) -> list[list[Finding]]:
        """Return, for each (scenario, conditions), whether the scenario makes each condition's quote true."""
        return [[finding.if_sure() for finding in findings] for findings in self.leanings(cases)]

    def leanings(self, cases: Sequence[ScenarioClaims], readings: AnswerFile | None = None) -> list[list[Finding]]:
        """As `scenarios`, but with the probabilities that are too low to settle a condition, for a model to weigh.

        What is found is kept in `readings`, a file that only these models may share.
        """

        def read(new: list[ScenarioClaims], keep: Keep) -> None:
            for start in range(0, len(new), _SCENARIOS_AT_ONCE):
                batch = new[start : start + _SCENARIOS_AT_ONCE]
                keep(zip(batch, self._read_scenarios(batch), strict=True))

        found = recalled_in_parts(readings, cases, read)
        return [[Finding(true, false, words, Reading(how)) for true, false, words, how in case] for case in found]

    def _read_scenarios(self, cases: Sequence[ScenarioClaims]) -> list[list[Finding]]:
        if not (self.has_models and any(scenario.strip() and claims for scenario, claims in cases)):
            return [
                [by_numbers(claim_calculations(scenario, claim), {}).reversed_if(claim.negated) for claim in claims]
                for scenario, claims in cases
            ]
        from labeling.evidence.scenarios import ScenarioReader

        assert self.encoder
        judge = self._judge
        return ScenarioReader(self.encoder, judge, is_student(judge.encoder.name)).read(cases)

    def amount(self, question: str, statement: str, is_reply: bool) -> Amount | None:
        """Return the value that a reply or a scenario gives for the limit in a yes-or-no `question`, in its unit."""
        calculations = calculate(question, asserted_part(statement) if is_reply else statement, is_reply=is_reply)
        checks = [check for calculation in calculations for check in calculation.checks if self.has_models]
        if not checks:
            return amount_by_numbers(calculations, {})
        from labeling.evidence import scenarios
        from labeling.evidence.replies import meaning

        reply = Reply(question, statement, None, Reading.NOT_UNDERSTOOD)
        stated = [meaning.value_statement(reply, c) if is_reply else scenarios.value_statement(c) for c in checks]
        judged = zip(checks, self._judge.findings(stated), strict=True)
        return amount_by_numbers(calculations, {check: finding.true for check, finding in judged})

    def settle(self, replies: Iterable[Reply]) -> dict[Reply, Reply]:
        """Return each distinct stored reply as it is once the model has read what plain words left."""
        settled = {reply: reply for reply in replies}
        unread = {reply[:2]: reply for reply in settled if reply.reading in FOR_THE_MODEL}
        read = self.replies(unread)
        return settled | {unread[pair]: Reply(*pair, found.holds, found.reading) for pair, found in read.items()}

    @property
    def _judge(self) -> "Judge":
        from clausewise.networks.text_models import PairEncoder
        from labeling.evidence.judge import Judge

        return Judge.of(PairEncoder.shared(fetched(self.entailment_model), self.device))


def fetched(model: str | None) -> str:
    """Return a model's name once its files are on this machine, or say how to do without it."""
    assert model
    fetch_model(model, "To go by plain words and numbers alone, name the entailment model `none`.")
    return model
