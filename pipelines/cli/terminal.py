"""Prints users' text as text: neither as Rich's markup nor as the terminal's control codes."""

import re

from rich.console import Console
from rich.text import Text

STATE_STYLES = {"entailment": "blue", "contradiction": "dark_orange", "neutral": "dim", None: "magenta"}


def plain(text: str, style: str = "") -> Text:
    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", re.sub(r"\s+", " ", text)), style)


def show(*parts: str | Text) -> None:
    Console(highlight=False, soft_wrap=True).print(Text.assemble(*parts))
