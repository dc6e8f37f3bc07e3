"""Takes out the reasoning that models and servers leave in a reply."""

import re

TEXT_PARTS = ("text", "input_text", "output_text")
"""The types of a message's parts that are said. `reasoning_text` and `summary_text` are not."""

_NAME = r"(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad|analysis|(?:inner_)?monologue)"
_OPENS = rf"<{_NAME}(?: [^<>]*)?>|\[think\]|◁think▷|<\|(?:begin_of_thought|start_thinking)\|>|<\|channel>"
_CLOSES = rf"</{_NAME} ?>|\[/think\]|◁/think▷|<\|(?:end_of_thought|end_thinking)\|>|<channel\|>"
_BLOCK = re.compile(
    rf"(?:{_OPENS}).*?(?:{_CLOSES}|\Z)"
    r"|<\|channel\|>(?:analysis|commentary).*?(?:<\|end\|>|\Z)"
    rf"|<details(?: type=.reasoning|>\s*<summary>\W*{_NAME}).*?(?:</details>|\Z)"
    rf"|```{_NAME}\n.*?(?:```|\Z)"
    r"|\A\s*thinking\.\.\.\n.*?\.\.\.done thinking\.",
    re.IGNORECASE | re.DOTALL,
)
_END = re.compile(rf"{_CLOSES}|<\|channel\|>final<\|message\|>|assistantfinal", re.IGNORECASE)
_WRAPPING = re.compile(r"</?(?:answer|final_answer|response|output)>|<\|\w+\|>(?:assistant\b)?", re.IGNORECASE)


def without_reasoning(reply: str) -> str:
    """Return what the model says to the person. Reasoning that never ends leaves nothing."""
    # A chat template may have opened the reasoning, so that the reply holds only its end.
    return _WRAPPING.sub("", _END.split(_BLOCK.sub("", reply))[-1]).strip()
