"""Hashes the code that a stage runs, without importing it."""

import ast
import hashlib
from pathlib import Path

from clausewise.errors import ClausewiseError
from pipelines.store.digests import Digests

_ROOT = Path(__file__).resolve().parents[2]
_PACKAGES = ("clausewise", "segmenter", "labeling", "model", "pipelines")


def own_code(module: str, digests: Digests) -> dict[str, str]:
    """The digest of one of our modules and of each that it imports, by path. A package's re-exports are left out."""
    start = _ROOT / f"{module.replace('.', '/')}.py"
    return _closure(start, _ROOT, digests, is_ours=True)


def user_code(file: Path, root: Path, digests: Digests) -> dict[str, str]:
    """The digest of a user's file and of each file under `root` that it imports."""
    return _closure(file, root, digests, is_ours=False)


def _closure(start: Path, root: Path, digests: Digests, is_ours: bool) -> dict[str, str]:
    found: dict[str, str] = {}
    pending, seen = [start], {start}
    while pending:
        file = pending.pop()
        found[file.relative_to(root).as_posix()], imports = digests.remember(file, _summarise)
        for level, name in imports:
            # Our packages come before a user's files of the same name.
            if not level and (name.partition(".")[0] in _PACKAGES) != is_ours:
                continue
            stem = (file.parents[level - 1] if level else root).joinpath(*name.split("."))
            for candidate in [stem.with_name(f"{stem.name}.py"), *([] if is_ours else [stem / "__init__.py"])]:
                if candidate not in seen and candidate.is_file() and candidate.is_relative_to(root):
                    seen.add(candidate)
                    pending.append(candidate)
    return found


def _summarise(file: Path) -> tuple[str, list[tuple[int, str]]]:
    """A digest of the file's syntax tree, which comments and spacing do not change, and what it may import."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError) as error:
        raise ClausewiseError(f"{file} is not valid Python: {error}") from None
    imports: set[tuple[int, str]] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports.update((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = f"{node.module}." if node.module else ""
            imports.update((node.level, name) for alias in node.names for name in (package[:-1], package + alias.name))
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), sorted(item for item in imports if item[1])
