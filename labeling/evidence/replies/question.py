"""What the form of a follow-up question says about how its reply can be read."""

import re
from typing import NamedTuple, Self

from labeling.evidence.replies.clauses import bare_words
from segmenter.english.lexicon import AUXILIARIES, NEGATIONS, WordList
from segmenter.english.negations import is_negative
from segmenter.english.person import OTHER_PEOPLE

NEGATION = re.compile(rf"\b{NEGATIONS | {'without'}}\b")
_LEAD_IN = re.compile(
    r"^(?:(?:and|so|ok|okay|now|also|just to (?:check|confirm)|(?:can|could|may) i (?:just )?(?:ask|check)) )+"
)
_FRAME = re.compile(
    r"^(?:is it (?:true|correct|right|the case)|(?:can|could) you confirm(?! if| whether))(?: that)? "
    r"|^(?:(?:can|could|would) you )?(?:please )?(?:confirm|tell me|let me know) (?:if|whether|that) "
)
_OPEN = re.compile(r"(?:what|which|who|whose|where|why|how)\b|when (?:did|do|does|was|were|is|are|will)\b")
_OPENING = re.compile(rf"({AUXILIARIES}) (not )?(\w+)")
_SUBORDINATE = re.compile(r" (?:that|which|who|whose|because|if|when|where|while|but|and|or|with|for|so|even)\b.*")
_TAG = re.compile(rf" (?:{AUXILIARIES})(?: not)? (?:you|it|they|he|she|there)(?: not)?$")


class Question(NamedTuple):
    """A follow-up question, taken apart."""

    words: str
    """Its `bare_words`, without a lead-in such as "Just to check"."""
    auxiliary: str
    """The verb that opens it, or nothing."""
    subject: str
    """The first word after that verb."""
    is_open: bool
    """Whether it asks what, when or how, so that no reply is yes or no."""
    is_negative: bool
    """Whether its main clause is denied: "Are you not a student?", "Do you have no savings?"."""
    expects_yes: bool
    """Whether its "not" only leans on the person, as in "Aren't you a student?"."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the parts of the question `text`."""
        words = _LEAD_IN.sub("", re.sub(r" (?:or not|yes (?:or )?no|y n)$", "", bare_words(text)))
        clause = _FRAME.sub("", words)
        opening = _OPENING.match(clause)
        if not opening:  # A statement that asks to be confirmed, whose tag is no negation: "You rent, don't you?"
            clause = _TAG.sub("", clause)
        is_denied = is_negative(_SUBORDINATE.sub("", clause))
        auxiliary, fronted_not, subject = opening.groups() if opening else ("", None, clause.partition(" ")[0])
        return cls(clause, auxiliary, subject, bool(_OPEN.match(words)), is_denied, bool(fronted_not))

    @property
    def is_about_the_person(self) -> bool:
        """Whether it asks about the person who replies, and names nobody else."""
        return self.subject in ("you", "your") and not self.has(f"{OTHER_PEOPLE}|they|them|their|anyone|someone")

    def has(self, pattern: str | WordList) -> bool:
        """Whether some whole words of the question match `pattern`."""
        return bool(re.search(rf"\b(?:{pattern})\b", self.words))
