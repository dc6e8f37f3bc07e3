"""What QuAC gives away to a model that does not read the question."""

from model.flow.qa.conversations import UNKNOWN, Conversation, Reply
from segmenter.layout import sentence_spans

_ABSTAIN = Reply(UNKNOWN["quac"], "unknown")


def always_abstain(conversation: Conversation) -> list[Reply]:
    return [_ABSTAIN for _ in conversation.questions]


def next_sentence(conversation: Conversation) -> list[Reply]:
    """The first sentence that starts after the last gold span; at the passage's end, it abstains."""
    passage, replies, reached = conversation.passage, [], 0
    sentences = sentence_spans(passage, 0, len(passage))
    for gold in conversation.replies:
        span = next((span for span in sentences if span[0] >= reached), None)
        replies.append(Reply(passage[slice(*span)], "span", span) if span else _ABSTAIN)
        reached = gold.span[1] if gold.span else reached
    return replies
