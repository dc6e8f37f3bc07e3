"""Read dialogues in a form of your own, and label them: python own_format.py"""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

NOTES = """\
Rule: You can get the heating grant if you are over 60 and rent your home.
Asks: Can I get the heating grant?
Are you over 60? -> Yes
Do you rent your home? -> No
Told: No

Rule: You need a night permit if you trade after 11pm.
Asks: Do I need a night permit?
Do you trade after 11pm? -> Yes
Told: Yes
"""


def read_notes(source: Any) -> Iterator[dict[str, Any]]:
    """A format is a function from a file to its records. It yields nothing for a file that is not its own."""
    if source.suffix != ".notes":
        return
    for block in source.read_text().strip().split("\n\n"):
        rule, question, *turns, answer = block.splitlines()
        yield {
            "rule_text": rule.removeprefix("Rule: "),
            "question": question.removeprefix("Asks: "),
            "history": [dict(zip(("question", "answer"), turn.split(" -> "), strict=True)) for turn in turns],
            "answer": answer.removeprefix("Told: "),
        }


if __name__ == "__main__":
    Path("helpline.notes").write_text(NOTES, encoding="utf-8")
    options = ["--data", "helpline.notes", "--format", f"{Path(__file__).resolve()}:read_notes", "--segmenter", "rules"]
    subprocess.run(["luigi", "--module", "workflow", "BuildLabels", *options], check=True)
