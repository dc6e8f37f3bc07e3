"""The manual's commands run, and its links and option tables are whole."""

import os
import re

import pytest
from commands import BIN, ROOT, run

import workflow

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["tutorial.md", "rebuilding.md"])
def test_a_pages_commands_run_in_order(tmp_path, page):
    (tmp_path / "luigi.cfg").write_text("[clausewise]\nprofile = smoke\n")
    blocks = re.findall(r"```(bash|python)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert len(blocks) > 4
    for language, code in blocks:
        command = ["bash", "-ec", code] if language == "bash" else [BIN / "python", "-c", code]
        assert run(command, cwd=tmp_path, env={"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}).stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_task_and_option_is_documented():
    page = (ROOT / "docs" / "options.md").read_text()
    assert all(f"`{task}`" in page for task in workflow.__all__)
    for name in (name.replace("_", "-") for name in workflow.PaperTables.get_param_names()):
        assert f"`--{name}`" in page or f"`{name.partition('-')[2]}`" in page, name
