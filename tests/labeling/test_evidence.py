"""How a judge's findings, plain words and arithmetic combine. The examples are model-written."""

import numpy as np
import pytest
from commands import ROOT

from clausewise.networks.text_models import PairEncoder, SentenceEncoder
from labeling.evidence.facts import facts_in
from labeling.evidence.finding import Claim, Finding
from labeling.evidence.judge import Judge, Statement
from labeling.evidence.reader import EvidenceReader
from labeling.evidence.replies.meaning import judged_replies
from labeling.evidence.replies.reading import read_without_model
from labeling.evidence.scenarios import ScenarioReader
from labeling.records import Reply

OWNER, RENT = "Do you own your home?", "Is your rent under £1,000 a month?"
CLAIMS = [Claim("Are you aged over 60?", "aged over 60", False), Claim(OWNER, "you do not own your home", True)]
YES, NO, OPEN = (0.9, 0.02), (0.02, 0.9), (0.1, 0.1)


class Scripted:
    """A judge that gives every premise the odds of the last of the `words` in it. Others it leaves open."""

    def __init__(self, **words):
        self.words = words

    def findings(self, statements):
        def odds(premise):
            return max([(-1, OPEN), *((premise.rfind(w), o) for w, o in self.words.items() if w in premise)])[1]

        return [Finding(*odds(statement.premise), statement.premise) for statement in statements]


class Alike:
    """An encoder to which all texts mean the same."""

    def encode(self, texts):
        pass

    def vectors(self, texts):
        return np.ones((len(texts), 1))


@pytest.mark.parametrize(
    ("question", "reply", "words", "expected"),
    [
        (OWNER, "bought it in May", {"bought": YES}, True),
        (OWNER, "we lodge", {"lodge": NO}, False),
        (OWNER, "we lodge", {"lodge": (0.1, 0.6)}, "not understood"),
        (OWNER, "yes, bought it in May", {"bought": YES}, True),
        (OWNER, "yes, bought it in a way", {"bought": (0.8, 0.1)}, "says both"),
        (OWNER, "yes, my uncle does", {}, "says both"),
        (OWNER, "yes, we lodge", {"lodge": NO}, "says both"),
        # The judge says whether the number is the rent, and never how it compares.
        (RENT, "the landlord wants £1,200", {"landlord": YES}, False),
        (RENT, "the landlord wants £800", {"landlord": YES}, True),
        (RENT, "the landlord wants £800", {"landlord": NO}, "not understood"),
        (RENT, "yes, the landlord wants £1,200", {"landlord": YES}, "says both"),
    ],
)
def test_a_reply_is_read_only_where_the_judge_accounts_for_its_words(question, reply, words, expected):
    (finding,) = judged_replies([read_without_model(question, reply)], Scripted(**words))
    assert (finding.reading if finding.holds is None else finding.holds) == expected
    assert finding.words == reply


@pytest.mark.parametrize(
    ("scenario", "words", "expected"),
    [
        ("I am 72.", {}, [True, None]),
        ("I am 59.", {"59": (0.55, 0.1)}, [False, None]),
        ("My lodger is 72.", {}, [None, None]),
        ("I am 72. We bought the place.", {"bought": YES}, [True, False]),
        ("I am 72. We bought the place. We lodge.", {"bought": YES, "lodge": NO}, [True, True]),
        ("I am 72. We bought the place. In a dream.", {"bought": YES, "dream": OPEN}, [True, None]),
        ("I am 72. We bought the place. Hm. Hm. Hm. We lodge.", {"bought": YES, "lodge": NO}, [True, None]),
    ],
)
def test_a_sentence_settles_a_condition_unless_others_undo_or_dispute_it(scenario, words, expected):
    findings = [f.if_sure() for f in ScenarioReader(Alike(), Scripted(**words)).read([(scenario, CLAIMS)])[0]]
    assert [finding.holds for finding in findings] == expected
    assert all(
        finding.probability < 1 and finding.words in scenario for finding in findings if finding.holds is not None
    )


def test_with_no_model_a_scenario_gives_only_its_plain_numbers():
    read = EvidenceReader(None).scenarios([(text, CLAIMS) for text in ("I am 72. I own my home.", "My aunt is 72.")])
    assert [[finding.holds for finding in findings] for findings in read] == [[True, None], [None, None]]


def test_a_scenario_is_cut_into_facts():
    assert facts_in("Sadly, I rent. I'm 70 and I live alone.") == ["Sadly, I rent.", "I'm 70", "I live alone."]


def test_a_stored_yes_that_goes_on_is_shown_to_the_model(monkeypatch):
    monkeypatch.setattr(EvidenceReader, "_judge", Scripted())
    plain, more = (read_without_model(OWNER, text) for text in ("yes I do", "yes, my uncle does"))
    assert more.answer is True
    assert EvidenceReader("tiny").settle([plain, more]) == {plain: plain, more: Reply(*more[:2], None, "says both")}


def test_a_model_that_no_heads_were_fitted_to_is_read_by_its_logits_alone():
    judge = Judge.of(PairEncoder.shared("tiny"))
    assert not any("state" in head for head in judge.heads.values())
    reader = ScenarioReader(SentenceEncoder.shared("tiny"), judge)
    assert [finding.if_sure().holds for finding in reader.read([("I own my home.", CLAIMS)])[0]] == [None, None]


def test_heads_learn_from_the_state_what_the_logits_do_not_show(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tuning")
    import fit_evidence

    monkeypatch.setattr(fit_evidence, "SHARED_PENALTY", 0.1)
    encoder, answers = PairEncoder("tiny"), {"yes": True, "no": False, "work": None}
    examples = [
        (Statement(kind, f"{word} {word} {other}", "i own"), {answer})
        for kind in fit_evidence.KINDS
        for word, answer in answers.items()
        for other in "i you do are is have the your my".split()
    ]
    judge = Judge(encoder, fit_evidence.fit(examples, encoder, reads_state=True))
    unseen = judge.findings([Statement("fact", f"{word} {word} a", "i own") for word in answers])
    assert [finding.holds for finding in unseen] == list(answers.values())
    assert max(finding.probability for finding in unseen[:2]) < 1
