"""Parses a test and checks its types. Nothing in it is ever run as code."""

import functools
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from lark import Lark, Token, UnexpectedInput
from rapidfuzz import fuzz, process

from clausewise.errors import ClausewiseError, shorten
from labeling.rulebook.facts.fact import LARGEST, TODAY, TRUTHS, Fact, Table, day_of
from labeling.rulebook.facts.terms import Operation, Term, Test, facts_in

_GRAMMAR = r"""
?start: either
?either: both ("or"i both)*
?both: denial ("and"i denial)*
?denial: "not"i denial -> deny | comparison
?comparison: sum (COMPARE sum)* | sum "in"i options -> among | sum "not"i "in"i options -> outside
options: "[" sum ("," sum)* "]" | "(" sum ("," sum)* ")"
?sum: product | sum (PLUS | MINUS) product -> calculation
?product: factor | product TIMES factor -> calculation
?factor: NUMBER | DATE | TEXT | NAME | NUMBER NAME -> period | MINUS factor -> negative | "(" either ")"
COMPARE: /[<>=!]=|[<>=≤≥≠]/
PLUS: "+"
MINUS: "-"
TIMES: /[*\/]/
DATE.2: /[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}/
NUMBER: /[0-9]+(_[0-9]+)*(\.[0-9]+)?/
NAME: /[^\W\d]\w*/
TEXT: /"[^"]*"|'[^']*'|“[^”]*”/
%ignore /\s+/
"""
RESERVED = frozenset({"and", "or", "not", "in", TODAY.name, *TRUTHS})
"""These cannot name a fact or a table."""
MOST_CHARACTERS = 5_000
_MOST_DEPTH = 60
_SPELLINGS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!="}
_PERIODS = {"day": (1, "days"), "week": (7, "days"), "month": (1, "months"), "year": (12, "months")}
_RESULTS = {
    **{("number", sign, "number"): "number" for sign in "+-*/"},
    **{("date", sign, length): "date" for sign in "+-" for length in ("number", "days", "months")},
    ("date", "-", "date"): "days",
    **{("days", sign, "number"): "number" for sign in "+-*/"},
    **{("days", sign, "days"): "days" for sign in "+-"},
}
_KINDS = {"boolean": "yes or no", "days": "a number of days", "months": "months or years"}
_MONTHS_VARY = "Months and years vary in length, so add them to today or to a written date: moved <= today - 6 months."

Names = Mapping[str, Fact | Table]


class _Typed(NamedTuple):
    term: Term
    kind: str
    """`boolean`, `number`, `date`, `choice`, `days` or `months`."""


def parse_test(text: str, names: Names) -> Test:
    """Return the test over these facts and tables. Raise `ClausewiseError` with what is wrong in it."""
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        is_cut_short = getattr(getattr(error, "token", None), "type", "") == "$END"
        place = "ends too soon" if is_cut_short else f"cannot be read at {shorten(text[error.pos_in_stream :], 30)}"
        raise ClausewiseError(
            f"the test {place}. Write one such as age >= 62, with no comma or currency sign in a number."
        ) from None
    return Test(text, _Compiler({**names, TODAY.name: TODAY}).truth(tree, 0))


def nearest(name: str, names: Mapping[str, object]) -> str:
    """Return a sentence that suggests what an unknown name was meant to be."""
    if near := process.extractOne(name, list(names), scorer=fuzz.ratio, processor=str.lower, score_cutoff=60):
        return f"Did you mean {shorten(near[0])}?"
    return f"There are {shorten(', '.join(names))}." if names else "The rulebook has no facts."


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


class _Compiler(NamedTuple):
    names: Names

    def truth(self, node: Any, depth: int) -> Term:
        found = self.typed(node, depth)
        if found.kind != "boolean":
            raise ClausewiseError(
                f"the test needs yes or no where it has {_described(found)}. Compare that with a value."
            )
        return found.term

    def typed(self, node: Any, depth: int) -> _Typed:
        if isinstance(node, Token):
            return self._leaf(node)
        if (depth := depth + 1) > _MOST_DEPTH:
            raise ClausewiseError(f"the test is nested over {_MOST_DEPTH} deep.")
        parts = node.children
        match node.data:
            case "either" | "both" | "deny":
                connective = {"either": "or", "both": "and", "deny": "not"}[node.data]
                return _joined(connective, [self.truth(part, depth) for part in parts])
            case "comparison":
                links = zip(parts[::2], parts[1::2], parts[2::2], strict=False)
                return _joined("and", [self._compared(*link, depth) for link in links])
            case "among" | "outside":
                found = _joined("or", [self._compared(parts[0], "==", option, depth) for option in parts[1].children])
                return found if node.data == "among" else _joined("not", [found.term])
            case "period":
                if not (period := _PERIODS.get(parts[1].lower().removesuffix("s"))) or "." in parts[0]:
                    raise ClausewiseError(f"the test has {shorten(' '.join(parts))}. Write the number alone, in full.")
                return _Typed(period[0] * _number(parts[0]), period[1])
            case "negative":
                return _calculated(_Typed(Fraction(0), "number"), "-", self.typed(parts[1], depth))
        return _calculated(self.typed(parts[0], depth), str(parts[1]), self.typed(parts[2], depth))

    def _leaf(self, token: Token) -> _Typed:
        words = _unquoted(token)
        if token.type == "NUMBER":
            return _Typed(_number(token), "number")
        if token.type != "NAME":
            if (day := day_of(words)) is None:
                raise ClausewiseError(
                    f"the test has {shorten(words)}, which is no choice here, nor a date such as 2020-05-03."
                )
            return _Typed(Fraction(day), "date")
        if words.lower() in TRUTHS:
            return _joined("and" if TRUTHS[words.lower()] else "or", [])
        if (named := self.names.get(words)) is None:
            own = {name: other for name, other in self.names.items() if other != TODAY}
            raise ClausewiseError(f"the test names {shorten(words)}, which is no fact or table. {nearest(words, own)}")
        if isinstance(named, Table) or named.type == "money":
            return _Typed(named, "number")
        return _Typed(Operation("==", (named, Fraction(1))) if named.type == "boolean" else named, named.type)

    def _compared(self, first: Any, sign: str, second: Any, depth: int) -> Term:
        sign = _SPELLINGS.get(sign, str(sign))
        left, right = (self._choice(*pair) or self.typed(pair[0], depth) for pair in ((first, second), (second, first)))
        kinds = {left.kind, right.kind}
        if "number" in kinds and any(side.kind == "days" and isinstance(side.term, Fraction) for side in (left, right)):
            raise ClausewiseError("the test gives a unit to a number. Write the number alone, in its fact's unit.")
        choices = {side.term.choices for side in (left, right) if isinstance(side.term, Fact)}
        if "months" in kinds or (len(kinds) > 1 and kinds != {"number", "days"}) or len(choices) > 1:
            advice = "Write the number alone." if "number" in kinds else _MONTHS_VARY
            raise ClausewiseError(
                f"the test compares {_described(left)} with {_described(right)}.{f' {advice}' * ('months' in kinds)}"
            )
        if kinds & {"boolean", "choice"} and sign not in ("==", "!="):
            raise ClausewiseError(
                f"the test has {sign} for {_described(left)}, which has no order. Write ==, != or in."
            )
        return Operation(sign, (left.term, right.term))

    def _choice(self, node: Any, other: Any) -> _Typed | None:
        """Beside a fact of the type `choice`, a word is one of its choices."""
        fact = self.names.get(other) if isinstance(other, Token) else None
        if not (isinstance(fact, Fact) and fact.type == "choice" and isinstance(node, Token)):
            return None
        if (place := fact.choice(_unquoted(node))) is None and node not in self.names:
            raise ClausewiseError(
                f"the test has {shorten(_unquoted(node))}, but {fact.name} is {shorten(fact.wanted)}."
            )
        return None if place is None else _Typed(Fraction(place), "choice")


def _calculated(left: _Typed, sign: str, right: _Typed) -> _Typed:
    if (kind := _RESULTS.get((left.kind, sign, right.kind))) is None:
        raise ClausewiseError(f"the test has {sign} between {_described(left)} and {_described(right)}.")
    if sign == "/" and right.term == 0:
        raise ClausewiseError("the test divides by 0.")
    if right.kind != "months":
        return _Typed(Operation(sign, (left.term, right.term)), kind)
    if set(facts_in(left.term)) - {TODAY}:
        raise ClausewiseError(f"the test moves {_described(left)} by months or years. {_MONTHS_VARY}")
    assert isinstance(right.term, Fraction)
    return _Typed(Operation("months", (left.term, right.term if sign == "+" else -right.term)), kind)


def _joined(connective: str, terms: list[Term]) -> _Typed:
    return _Typed(
        terms[0] if len(terms) == 1 and connective != "not" else Operation(connective, tuple(terms)), "boolean"
    )


def _number(token: Token) -> Fraction:
    if len(token) > 30 or (number := Fraction(str(token))) >= LARGEST:
        raise ClausewiseError(f"the test has {shorten(str(token))}, which has too many digits.")
    return number


def _unquoted(token: Token) -> str:
    return str(token[1:-1] if token.type == "TEXT" else token)


def _described(typed: _Typed) -> str:
    kind, term = _KINDS.get(typed.kind, f"a {typed.kind}"), typed.term
    is_boolean_fact = (
        isinstance(term, Operation) and term.operands and getattr(term.operands[0], "type", "") == "boolean"
    )
    named = term.operands[0] if is_boolean_fact and isinstance(term, Operation) else term
    return f"{named.name} ({kind})" if isinstance(named, Fact | Table) else kind
