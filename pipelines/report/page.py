"""Fills a template into one self-contained page."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import jinja2

from pipelines.report import ASSETS

_SHARED_SCRIPTS = ("dom.js", "csv.js", "rule_text.js", "search.js", "finder.js")


def write_page(path: Path, template: str, scripts: Sequence[str], **content: Any) -> None:
    """Write what `filled_page` returns."""
    path.write_text(filled_page(template, scripts, **content), encoding="utf-8")


def filled_page(template: str, scripts: Sequence[str], is_served: bool = False, **content: Any) -> str:
    """Return the page, with its style and these scripts. Only one that `is_served` may make requests, to its server."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "allow_nan": False, "separators": (",", ":")}
    templates.filters["figure"] = _figure
    script = "\n".join(['"use strict";', *map(_asset, [*_SHARED_SCRIPTS, *scripts])])
    # The page's policy lets only the script with this digest run.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    parts = {"style": _asset("page.css"), "script": script, "digest": digest, "is_served": is_served}
    return templates.get_template(template).render(content | parts)


def state_letters(states: Iterable[str | None]) -> str:
    """Units' states as `assets/rule_text.js` reads them: the initial of each, and `u` for unknown."""
    return "".join((state or "unknown")[0] for state in states)


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _figure(cell: Any) -> str:
    if cell is None:
        return "–"
    return (
        f"{cell:,}"
        if isinstance(cell, int)
        else f"{getattr(cell, 'exact', cell):.1f}%"
        if isinstance(cell, float)
        else str(cell)
    )
