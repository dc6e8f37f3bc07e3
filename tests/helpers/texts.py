"""Generated rule texts, for property tests."""

from hypothesis import strategies as st

_PIECES = [
    *"you You if unless and or but , , . . ; : ( ) - the a must have are not don't pay live UK carer 18".split(),
    *["e.g.", "U.S.", "s. 12(3)", "£1,000.50", "café", "cafe\u0301", "🙂", "’s", "\xa0", "\t", "?", "_", "İ", "½"],
    *["\n", "\n\n", "\n* ", "\n- ", "\n• ", "\n1. ", "\n  (a) ", "\n# ", "\n===\n", "*", "#", "\u2028", "\x1c"],
    *[
        "<li>",
        "</p>",
        "<b>",
        "**",
        "[2]",
        "](/a)",
        "&amp;",
        "â€™",
        "\xad",
        "-\n",
        "\x0c",
        "•",
        "(b)",
        "2.",
        "²",
        "\n> ",
        "|",
    ],
]
rule_like = st.lists(st.tuples(st.sampled_from(_PIECES), st.sampled_from([" ", " ", ""])), min_size=1, max_size=40).map(
    lambda pieces: "".join(piece + gap for piece, gap in pieces)
)
rule_texts = (rule_like | st.text(max_size=60)).filter(str.strip)
