"""Drafts a rule with a trained reader, which finds the conditions and their logic, and writes their questions."""

from labeling.alignment.polarity import is_negated
from labeling.alignment.statements import unit_texts
from labeling.rule import Rule
from labeling.rulebook.drafting.drafts import Passage, assembled, draft_rule, write_main_question
from labeling.rulebook.drafting.questions import condition_question
from labeling.rulebook.drafting.structure import read_structure
from labeling.rulebook.logic import joined, negated
from labeling.rulebook.rules import BookRule
from model.bundle import Reader
from segmenter.units import Span, Unit


def draft_with_reader(reader: Reader, passage: Passage) -> BookRule | None:
    """As `draft_rule`, but the `reader` does each part that it can.

    It gives one flat list of conditions. Where it says that they mix "and" with "or", or gives no logic at all, the
    wording's own tree is kept, and the reader only writes the questions.
    """
    question = passage.question or write_main_question(passage)
    if question is None:
        return None
    passage, text = passage._replace(question=question), passage.rule_text
    rule, answer = Rule(text, reader.units(text)), reader.answer(text, question)
    if answer.logic and answer.logic.conditions and answer.logic.combination != "mixed":
        units = [unit_texts(rule)[index] for index in answer.logic.conditions]
        clauses = [(unit.span, unit.statement.removesuffix("."), "") for unit in units]
        logic = joined("any" if answer.logic.combination == "any" else "all", map(str, range(len(clauses))))
        logic, certainty = logic if answer.logic.outcome == "yes" else negated(logic), round(answer.probability, 2)
    elif structure := read_structure(text, question):
        clauses, logic, certainty = (
            [(c.span, c.words, c.lead) for c in structure.clauses],
            structure.logic,
            structure.certainty,
        )
    else:
        return draft_rule(passage)
    spans = [span for span, *_ in clauses]
    if reader.asks:
        written = zip(spans, reader.questions_about(text, spans), strict=True)
        asked = [(span, follow_up, _is_opposite(text, span, follow_up)) for span, follow_up in written]
    else:
        asked = [(span, *condition_question(words, lead)) for span, words, lead in clauses]
    return assembled(passage, asked, logic or "0", certainty)


def _is_opposite(text: str, span: Span, question: str) -> bool:
    """Whether Yes makes the quote false. What stands around the quote, such as "unless", is the logic's to say."""
    quote = text[slice(*span)]
    return is_negated(Rule(quote, [Unit(0, len(quote), "bullet")]), question, (0, len(quote)), 0)
