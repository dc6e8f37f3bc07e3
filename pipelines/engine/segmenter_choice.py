"""What a value of --segmenter means."""

from pathlib import Path

from clausewise.errors import ClausewiseError, shorten
from clausewise.plugins import Plugin, is_plugin


def segmenter_choice(value: str) -> tuple[str, Path | Plugin | None]:
    """`rules`, `sentences`, `pointer` (with its folder, if it is trained already), `function` or `file`."""
    if value in ("pointer", "rules", "sentences"):
        return value, None
    if is_plugin(value):
        return "function", Plugin.find(value)
    path = Path(value).expanduser().absolute()
    if not path.exists():
        raise ClausewiseError(
            f"--segmenter {shorten(value)} is not pointer, rules, sentences, module:function or a path that exists."
        )
    is_units = path.is_file() or any(path.glob("*.parquet"))
    return "file" if is_units else "pointer", path
