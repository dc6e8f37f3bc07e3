"""Fills a template into one self-contained page."""

from pathlib import Path
from typing import Any

import jinja2


def write_page(path: Path, **content: Any) -> None:
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent / "assets"), autoescape=True)
    path.write_text(templates.get_template("page.html").render(content), encoding="utf-8")
