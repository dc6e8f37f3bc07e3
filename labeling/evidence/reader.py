"""The one reader of what people say: replies to a question, and scenarios."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from clausewise.errors import ClausewiseError, shorten
from clausewise.limits import SCENARIO_CHARACTERS, check_limit
from clausewise.networks.hub import fetch_model
from labeling.evidence.finding import Claim, Finding
from labeling.evidence.replies.reading import read_without_model
from labeling.records import Reading, Reply
from labeling.semantic_models import EMBEDDING_MODEL, ENTAILMENT_MODEL

SaidTurn = tuple[str, bool | str | None]
"""A follow-up question, with True, False, the person's own words, or None for "I don't know"."""

_BARE = {"yes": True, "no": False}


def read_reply(question: str, reply: str, *, model: str | None = ENTAILMENT_MODEL) -> bool | None:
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

    With an `entailment_model` of None or `none`, it reads only the plain words and numbers of replies.
    """

    entailment_model: str | None = ENTAILMENT_MODEL
    device: str = "auto"
    embedding_model: str = EMBEDDING_MODEL

    @property
    def has_models(self) -> bool:
        """Whether it reads more than plain words and numbers."""
        return not {self.entailment_model, self.embedding_model} & {None, "none"}

    def replies(self, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Finding]:
        """Return, for each distinct (question, reply), whether the reply says Yes. The model reads in batches."""
        plain = {pair: read_without_model(*pair) for pair in pairs}
        findings = {pair: Finding.stated(r.answer, r.text, Reading(r.reading)) for pair, r in plain.items()}
        unread = [pair for pair, finding in findings.items() if finding.reading == Reading.NOT_UNDERSTOOD]
        if unread and self.has_models:
            from clausewise.networks.text_models import EntailmentModel  # Here, since these load NumPy and SciPy.
            from labeling.evidence.replies.meaning import entailed_answers

            model = EntailmentModel.shared(fetched(self.entailment_model), self.device)
            findings.update(zip(unread, entailed_answers(unread, model), strict=True))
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

    def scenarios(self, cases: Sequence[tuple[str, Sequence[Claim]]]) -> list[list[Finding]]:
        """Return, for each (scenario, conditions), whether the scenario makes each condition's quote true."""
        if not (self.has_models and any(scenario.strip() and claims for scenario, claims in cases)):
            return [[Finding() for _ in claims] for _, claims in cases]
        from clausewise.networks.text_models import EntailmentModel, SentenceEncoder
        from labeling.evidence.scenarios import ScenarioReader

        encoder = SentenceEncoder.shared(fetched(self.embedding_model), self.device)
        return ScenarioReader(encoder, EntailmentModel.shared(fetched(self.entailment_model), self.device)).read(cases)

    def settle(self, replies: Iterable[Reply]) -> dict[Reply, Reply]:
        """Return each distinct stored reply as it is once the model has read those that were not understood."""
        settled = {reply: reply for reply in replies}
        unread = {reply[:2]: reply for reply in settled if reply.reading == Reading.NOT_UNDERSTOOD}
        read = self.replies(unread)
        return settled | {unread[pair]: Reply(*pair, found.holds, found.reading) for pair, found in read.items()}


def fetched(model: str | None) -> str:
    """Return a model's name once its files are on this machine, or say how to do without it."""
    assert model
    fetch_model(model, "To go by plain words and numbers alone, name the entailment model `none`.")
    return model
