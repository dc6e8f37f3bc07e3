"""Labeling functions that use the other questions of the dialogue. They abstain at inference."""

from labeling.alignment.functions.case import Case
from segmenter.units import Span


def tree_order(case: Case) -> Span | None:
    """A good match that lies between the conditions asked just before and just after this one.

    Dialogues mostly ask in the order of the text.
    """
    if case.after is None and case.before is None:
        return None
    start, end = case.after or 0, len(case.rule.text) if case.before is None else case.before
    good = (span for score, span in case.windows if score >= 0.7 * case.windows[0][0])
    return next((span for span in good if start <= span[0] and span[1] <= end), None)


def own_words(case: Case) -> Span | None:
    """The match for the words that set a question apart from its neighbours in the dialogue.

    After "Do you need a loan for seed?", the question "Do you need a loan for machinery?" is matched by "machinery"
    alone.
    """
    distinctive_words = [word for word in case.words if word.stem not in case.repeated]
    if len(case.repeated) < 2 or not any(word.is_content for word in distinctive_words):
        return None
    windows = Case(
        case.rule, " ".join(case.question[word.start : word.end] for word in distinctive_words), case.rarity
    ).windows
    near = (span for _, span in windows if any(a <= span[0] and span[1] <= b for _, (a, b) in case.windows[:2]))
    return next(near, None)
