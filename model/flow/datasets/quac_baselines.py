"""What QuAC gives away to a model that does not read the question."""

from model.flow.datasets.conversational import Conversation, Reply
from model.metrics.conversations import CANNOT_ANSWER
from segmenter.english.sentences import sentence_spans

_ABSTAIN = Reply(CANNOT_ANSWER, "unknown")


def always_abstain(conversation: Conversation) -> list[Reply]:
    """CANNOTANSWER to every question."""
    return [_ABSTAIN for _ in conversation.questions]


def next_sentence(conversation: Conversation) -> list[Reply]:
    """The first sentence that starts after the last gold span; at the passage's end, it abstains."""
    passage, replies, last_answer_end = conversation.passage, [], 0
    sentences = sentence_spans(passage, 0, len(passage))
    for gold in conversation.replies:
        span = next((span for span in sentences if span[0] >= last_answer_end), None)
        replies.append(Reply(passage[slice(*span)], "span", span) if span else _ABSTAIN)
        last_answer_end = gold.span[1] if gold.span else last_answer_end
    return replies
