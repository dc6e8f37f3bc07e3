"""A chat model as a labeling function: it quotes the words that a question asks about."""

import functools
from collections.abc import Iterable

from labeling.alignment.functions.user import Pair, Proposal
from labeling.quotes import find_quote
from model.readers.chat.asking import INVENTED_QUOTE, NOT_UNDERSTOOD, ChatModel, Unreadable, json_in

_PROMPT = """\
Rule:
{0}

Question: {1}

Which condition of the rule does the question ask about? Reply with only this JSON:
{{"quote": "the condition's words, copied exactly from the rule"}}
If the rule states no such condition, reply {{"quote": null}}"""


def chat_quotes(model: ChatModel, pairs: Iterable[Pair]) -> dict[Pair, Proposal]:
    """Return a quote for each (rule text, question) on which the model gives one that the rule text has."""
    prompts = {pair: _PROMPT.format(*pair) for pair in pairs}
    quotes = model.ask({prompt: functools.partial(_quote, rule_text) for (rule_text, _), prompt in prompts.items()})
    return {pair: Proposal(quote) for pair, prompt in prompts.items() if (quote := quotes.get(prompt))}


def exact_quote(rule_text: str, quote: object) -> str:
    """Return the words of the rule text that a model has quoted. Raise `Unreadable` if it has no such words."""
    if not isinstance(quote, str) or not any(map(str.isalnum, quote)):
        raise Unreadable(NOT_UNDERSTOOD)
    if not (spans := find_quote(rule_text, quote) or find_quote(rule_text, quote.strip().rstrip("."))):
        raise Unreadable(INVENTED_QUOTE)
    return rule_text[slice(*spans[0])]


def _quote(rule_text: str, reply: str) -> str | None:
    quote = json_in(reply).get("quote", False)
    return None if quote in (None, "") else exact_quote(rule_text, quote)
