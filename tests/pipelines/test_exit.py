"""A command ends as any Python program does, so a user's own code loses nothing."""

import pytest
from commands import BIN, luigi_command, run
from records import GRANT, save

MINE = """
from pathlib import Path

class Log:
    def __init__(self):
        self.lines = []
        self.file = Path(__file__).with_name("log.txt").open("a")
        self.owner = self  # A cycle, which only the collector frees.

    def __del__(self):
        self.file.write("".join(self.lines))
        self.file.close()

log = Log()

def whole(rule_text):
    log.lines.append("called\\n")
    return [(0, len(rule_text))]
"""


@pytest.mark.parametrize("program", ["luigi", "clausewise"])
def test_a_users_objects_are_finalised_at_the_exit(tmp_path, program):
    if program == "luigi":
        command = luigi_command("BuildLabels", tmp_path / "store")
    else:
        command = [BIN / "clausewise", "segment", save(tmp_path / "rule.txt", GRANT)]
    run([*command, "--segmenter", f"{save(tmp_path / 'mine.py', MINE)}:whole"], fork=False)
    assert set((tmp_path / "log.txt").read_text().split()) == {"called"}
