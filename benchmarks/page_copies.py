"""Copies web pages as Word files and as PDFs, to measure how well documents are read.

usage: python benchmarks/page_copies.py HTML_FOLDER OUT

It writes OUT/docx/ with pandoc, and OUT/pdf/ with Chromium, which prints its default headers and footers. Both programs
must be on the path. docs/results.md has the measures.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

MARGINS = dict.fromkeys(("top", "right", "bottom", "left"), "0.4in")
"""As in Chromium's print dialog."""


def main(pages: Path, out: Path) -> None:
    files = sorted(pages.resolve().glob("*.html"))
    for kind in ("docx", "pdf"):
        (out / kind).mkdir(parents=True, exist_ok=True)
    for file in files:
        subprocess.run(["pandoc", "--sandbox", "--quiet", file, "-o", out / "docx" / f"{file.stem}.docx"], check=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_context(offline=True, java_script_enabled=False).new_page()
        for file in files:
            tab.goto(file.as_uri())
            tab.pdf(path=out / "pdf" / f"{file.stem}.pdf", display_header_footer=True, margin=MARGINS)
        browser.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
