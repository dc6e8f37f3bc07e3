"""Sentences that change what an earlier one provides: a waiver, an exception, another way in, or "all must apply"."""

import re
from collections.abc import Sequence

from labeling.evidence.arithmetic.measures import INCOME, RESIDENCE, SAVINGS, has
from labeling.quantities import find_quantities
from labeling.rulebook.drafting.blocks import Block
from labeling.rulebook.drafting.clauses import ClauseReader
from labeling.rulebook.drafting.joining import OPENS_CONDITION
from labeling.rulebook.drafting.outcomes import is_burden, subject_stems
from labeling.rulebook.drafting.provisions import Provision
from labeling.rulebook.formulas import Formula, Gate, affirmed, ids_in, joined, negated, with_ids

_NOT = r"(?: not|n['’]t)"
_BUT = r"(?:(?:however|but),? )?"
_TEST = r"tests?|requirements?|limits?|conditions?|restrictions?|caps?|thresholds?|criteri(?:on|a)"
_WHOM = rf"(?:{OPENS_CONDITION}|(?P<group>to|for|in the case of))(?P<words>.*)"
_CEASES = (
    rf"(?:(?:do|does|will|shall){_NOT} (?:apply|cover)|(?:is|are|can be|may be|will be) (?:waived|lifted|ignored))"
)
_NEED_NOT = rf"(?:do{_NOT} (?:need|have) to|need not|are exempt from|automatically meet)"
_WAIVERS = [
    re.compile(rf"{_BUT}(?:\w+ \d+: )?{pattern}", re.IGNORECASE)
    for pattern in (
        rf"(?P<what>.+?) {_CEASES} {_WHOM}",
        rf"(?P<what>.+?) does{_NOT} cover (?P<group>)(?P<words>.+)",
        rf"(?P<what>)(?:an exception (?:is|(?:can|may) be) made|there is an exception|the exception is) {_WHOM}",
        r"(?P<what>)the (?:only )?exceptions? (?:is|are) (?P<group>)(?P<words>.+)",
        rf"there is no (?P<what>.*\b(?:{_TEST})) {_WHOM}",
        rf"(?:(?:you|they) {_NEED_NOT}|we (?:will )?(?:ignore|disregard|waive)) (?P<what>.+?) {_WHOM}",
        rf"(?P<group>)(?!you)(?P<words>.+?) {_NEED_NOT} (?P<what>.*\b(?:{_TEST}))\W*",
        rf"(?:if|where|when) (?P<words>.+?), (?P<what>.+?) {_CEASES}\W*",
        rf"(?:if|where|when) (?P<words>.+?), (?:you|they) {_NEED_NOT} (?P<what>.+)",
    )
]
_OTHER_LIMIT = re.compile(
    rf"(?i)(?:the|this) (?:\w+ )?(?:{_TEST}) (?:is|rises to|goes up to|increases to) (?P<limit>.+?) {_WHOM}"
)
_EXTENDS = re.compile(
    rf"(?i)(?:the same|this also) (?:goes|applies|is true) {_WHOM}"
    r"|so (?:can|may|do|does|is|are) (?P<others>.+?)(?:, \w+ever .*)?"
)
_ANOTHER_WAY = re.compile(r"(?i)(?:another|a second|the other) (?:way|route) (?:to \w+ )?is (?:to|if) (.+)")
_NOT_BOTH = re.compile(r"(?i)(?:you )?(?:can ?not|can['’]t|must not)\b.*\bboth(?: of them)?\W*")
_REFERS_BACK = re.compile(r"(?i)(?:this|that|these|it|the above|(?:sub)?(?:paragraph|section|clause)|rule \W?\d)\b|$")
_ALTERNATIVE = re.compile(
    r"(?i)(?:alternatively|otherwise|failing that|instead|or|if not|if you (?:do not|don['’]t|cannot)(?=,))\b,? "
    r"(?=you|they|applicants|the\b)"
)
_AUTOMATIC = re.compile(r"(?i)\b(?:automatically|always|regardless of|irrespective of|whatever|no matter)\b")
_REGARDLESS = re.compile(
    r"(?i)\b(?:regardless of|irrespective of|whatever|no matter|at any) ((?:\w+ ?){1,3}?)(?=,| if\b|\W*$)"
)
_HEDGE = re.compile(r"(?i)\byou (?:may|might|could) (?:be able|be eligible|qualify|get)\b")
_SETS_TIME = re.compile(r"(?i)you can \w+(?: it)? (?:once|after)\b")
_DESPITE = re.compile(r"(?i)(?:however|but)\b")
_OF_THE_LIST = re.compile(
    r"(?i)(?P<all>(?:all|both)(?: \w+){0,3} must (?:apply|be (?:met|true))|you must meet (?:all|both)(?: \w+){0,3})\W*"
    r"|(?:you (?:only need|need only)(?: \w+){0,3}|only|any) one"
    r"(?: of (?:these|them|the)\b.{0,40}| (?:has|needs) to apply)?\W*"
)
_TOPICS = {
    "income": INCOME.words, "earnings": INCOME.words, "means": f"{INCOME.words}|{SAVINGS.words}",
    "savings": SAVINGS.words, "assets?": SAVINGS.words, "residen\\w+": RESIDENCE.words,
}  # fmt: skip


def with_earlier_changed(
    reader: ClauseReader, block: Block, question: str, earlier: Sequence[Provision]
) -> list[Provision] | None:
    """Return the `earlier` provisions as this sentence changes them, or None if it is not about them."""
    if not earlier:
        return None
    changed = (change(reader, block, earlier) for change in (_list_rejoined, _widened, _with_other_limit))
    return next(filter(None, changed), None) or _waived(reader, block, question, earlier)


def _list_rejoined(reader: ClauseReader, block: Block, earlier: Sequence[Provision]) -> list[Provision] | None:
    """As "All three must apply" does, and "You cannot get it if you have both"."""
    *others, last = earlier
    top, is_denied = affirmed(last.formula)
    if block.items or not isinstance(top, Gate):
        return None
    if about_list := _OF_THE_LIST.fullmatch(reader.text, *block.span):
        reader.guesses -= set(ids_in(top))
        formula = joined("all" if about_list["all"] else "any", top.operands)
    elif top.operator == "any" and _NOT_BOTH.fullmatch(reader.text, *block.span):
        formula = joined("all", [top, negated(joined("all", top.operands))])
    else:
        return None
    reader.explained.add(block.span)
    return [*others, last._replace(formula=(negated(formula) if is_denied else formula) or last.formula)]


def _widened(reader: ClauseReader, block: Block, earlier: Sequence[Provision]) -> list[Provision] | None:
    """As "The same goes for carers" does, and "Another way to qualify is to have a job"."""
    *others, last = earlier
    if way := _ANOTHER_WAY.fullmatch(reader.text, *block.span):
        further = reader.read(way.span(1), block.items, "you", None)
        return [*earlier, last._replace(role="suffices", formula=further, block=block)] if further else None
    if last.role == "demands" or not (more := _EXTENDS.fullmatch(reader.text, *block.span)):
        return None
    further = reader.read_group(more.span("others")) if more["others"] else _whom(reader, block, more)
    return [*others, last._replace(formula=joined("any", [last.formula, further]) or last.formula)]


def _with_other_limit(reader: ClauseReader, block: Block, earlier: Sequence[Provision]) -> list[Provision] | None:
    """As "The limit is $3,000 if you are over 60" does."""
    if not (other := _OTHER_LIMIT.fullmatch(reader.text, *block.span)):
        return None
    for name in reversed(
        [name for provision in earlier if provision.role != "bars" for name in ids_in(provision.formula)]
    ):
        if limit := reader.read_other_limit(name, other.span("limit")):
            wider = joined("all", [limit, _whom(reader, block, other)]) or limit
            return [_lifted(provision, {name}, wider) for provision in earlier]
    return None


def _waived(reader: ClauseReader, block: Block, question: str, earlier: Sequence[Provision]) -> list[Provision] | None:
    """As "This does not apply if…" does, and "The income test is waived for…"."""
    for match in filter(None, (waiver.fullmatch(reader.text, *block.span) for waiver in _WAIVERS)):
        named, is_test = _leaves_named(reader, match["what"], earlier), has(_TEST, match["what"].lower())
        refers_back = _REFERS_BACK.match(match["what"]) and not (is_test and named)
        if not refers_back and (not named or (is_burden(question) and not is_test)):
            continue
        if not (waiver := _whom(reader, block, match)):
            return None
        if refers_back:
            return [*earlier[:-1], _excepted(earlier[-1], waiver, lifts=is_test)]
        return [_lifted(provision, named, waiver) for provision in earlier]
    return None


def _whom(reader: ClauseReader, block: Block, match: re.Match[str]) -> Formula | None:
    if match.groupdict().get("group") is None:
        return reader.read(match.span("words"), block.items, "", "any")
    return reader.read_group(match.span("words"), block.items)


def with_provision(reader: ClauseReader, block: Block, new: Provision, earlier: Sequence[Provision]) -> list[Provision]:
    """Return the `earlier` provisions and the `new` one, which may be another way to meet them."""
    sentence, last = reader.text[slice(*block.span)], earlier[-1] if earlier else None
    if not last or new.role == "bars":
        return [*earlier, new]
    if last.role == "bars" and new.role != "demands" and _DESPITE.match(sentence):
        return [*earlier[:-1], _excepted(last, new.formula, lifts=False)]
    if last.role != "bars" and _ALTERNATIVE.match(sentence):
        either = joined("any", [last.formula, new.formula]) or new.formula
        return [*earlier[:-1], last._replace(formula=either)]
    if new.role != "grants":
        return [*earlier, new]
    # "You can claim once…" sets a time, and "you may qualify if…" after another "may" promises nothing by itself.
    is_hedged = earlier[0].role == "grants" and all(_HEDGE.search(provision.outcome) for provision in (earlier[0], new))
    if (is_hedged or _SETS_TIME.match(sentence)) and not re.search(r"\b(?:also|too)\b", sentence):
        return [*earlier, new._replace(role="demands")]
    regardless = _REGARDLESS.search(sentence)
    if regardless and "automatic" not in sentence and (named := _leaves_named(reader, regardless[1], earlier)):
        return [_lifted(provision, named, new.formula) for provision in earlier]
    is_further = re.search(r"\balso\b", new.outcome) and all(provision.role != "grants" for provision in earlier)
    return [*earlier, new._replace(role="suffices") if is_further or _AUTOMATIC.search(new.outcome) else new]


def _excepted(provision: Provision, exception: Formula, lifts: bool) -> Provision:
    """An exception to a grant takes it away, unless it `lifts` the grant's condition."""
    is_lifted = provision.role == "demands" or (lifts and provision.role != "bars")
    parts = [provision.formula, exception if is_lifted else negated(exception)]
    return provision._replace(formula=joined("any" if is_lifted else "all", parts) or exception)


def _lifted(provision: Provision, named: set[str], waiver: Formula) -> Provision:
    def changed(name: str) -> Formula | None:
        if name not in named:
            return name
        return joined("all", [name, negated(waiver)]) if provision.role == "bars" else joined("any", [name, waiver])

    return provision._replace(formula=with_ids(provision.formula, changed) or provision.formula)


def _leaves_named(reader: ClauseReader, what: str, earlier: Sequence[Provision]) -> set[str]:
    """The conditions that words such as "the income test" or "live in the state" mean."""
    what = what.lower()
    stems = subject_stems(re.sub(rf"\b(?:{_TEST}|meet|rules?)\b", "", what))

    def is_meant(words: str) -> bool:
        is_age = has("age", what) and any(
            q.dimension == "age" for q in find_quantities(re.sub("^(?:be|are) ", "I am ", words))
        )
        is_topic = any(has(topic, what) and has(pattern, words) for topic, pattern in _TOPICS.items())
        return is_age or is_topic or bool(stems and 2 * len(stems & subject_stems(words)) > len(stems))

    names = (name for provision in earlier for name in ids_in(provision.formula))
    return {name for name in names if is_meant(reader.text[slice(*reader.leaves[int(name)].span)].lower())}
