"""The one error that users are meant to read."""


class ClausewiseError(ValueError):
    """Bad input or a bad environment. The message names the cause, and commands print it without a traceback."""


def shorten(value: object, width: int = 80) -> str:
    """Return a user's value quoted for a message: on one line of at most `width`, with control characters escaped."""
    text = repr(value)
    return text if len(text) <= width else f"{text[: width - 2]}…{text[-1]}"
