"""Notices a question that has a rule's verb but another object."""

from collections.abc import Sequence

from labeling.rule import Rule
from segmenter.english.lexicon import POSSESSIVES, SUBJECTS
from segmenter.english.words import Word

_DEFINITE = POSSESSIVES | {"the", "this", "that"}


def names_another_thing(rule: Rule, asked: Sequence[Word]) -> bool:
    """Whether a question shares only its verb with a rule text, which gives that verb another object.

    "Do you keep bees?" is not about "you keep pigs", nor "Do you work in Leeds?" about "you work in York". A definite
    object, as in "Do you own the property?", may be the rule's own by another name, so it does not count.
    """
    content = [i for i, word in enumerate(asked) if word.is_content]
    if len(content) < 2 or not content[0] or asked[content[0] - 1].form not in SUBJECTS:
        return False
    verb, link = asked[content[0]], _link(asked, content[0])
    if link is None or any(asked[i].stem in rule.stems for i in content[1:]):
        return False
    links = [_link(words, i) for words in rule.sentence_words for i, word in enumerate(words) if word.stem == verb.stem]
    return bool(links) and all(other == link for other in links)


def _link(words: Sequence[Word], verb: int) -> list[str] | None:
    """The prepositions between a verb and its object, or None if it has no object, or a definite one."""
    between: list[str] = []
    for word in words[verb + 1 : verb + 5]:
        if word.is_punctuation or word.form in _DEFINITE or word.form in ("and", "or", "if"):
            break
        if word.is_content:
            return None if word.stem[0].isdigit() else [form for form in between if form not in ("a", "an", "any")]
        between.append(word.form)
    return None
