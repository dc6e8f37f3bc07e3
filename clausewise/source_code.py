"""Hashes Python code, with all that it imports, without importing it."""

import ast
import functools
import hashlib
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from clausewise.clashes import PACKAGES, ROOT
from clausewise.errors import ClausewiseError

Import = tuple[int, str]
"""The leading dots and the name of a module that may be imported: `from ..a import b` gives (2, "a") and (2, "a.b")."""
Remember = Callable[[Path, Callable[[Path], Any]], Any]
"""Gives `compute(file)`, from memory if the file has not changed."""


class Module(NamedTuple):
    """A Python file, and the folder on Python's path that it is imported from."""

    root: Path
    file: Path

    @property
    def path(self) -> str:
        """Such as `my_rules/split.py`."""
        return self.file.relative_to(self.root).as_posix()

    @property
    def name(self) -> str:
        """Such as `my_rules.split`."""
        return self.path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    @property
    def is_ours(self) -> bool:
        return self.root == ROOT and self.name.partition(".")[0] in PACKAGES


def find_module(name: str, roots: Iterable[Path]) -> Module | None:
    """The module with this dotted name under the first root that has it."""
    for root in roots:
        stem = root.joinpath(*name.split("."))
        for file in (stem / "__init__.py", stem.parent / f"{stem.name}.py"):
            if file.is_file():
                return Module(root, file)
    return None


def _compute_now(file: Path, compute: Callable[[Path], Any]) -> Any:
    return compute(file)


def module_code(start: Module, remember: Remember = _compute_now) -> dict[Module, str]:
    """The digest of a module and of each that it imports: ours from ours, and a user's from a user's."""
    if start.is_ours:
        return _with_imports([start], _our_modules, remember)
    roots = [start.root, *(root for entry in sys.path if not _is_library(root := Path(entry).resolve()))]

    def user_modules(importer: Module, level: int, name: str) -> Iterator[Module]:
        if level:
            name = ".".join(filter(None, [*importer.path.split("/")[:-level], name]))
        top = name.partition(".")[0]
        if level or top == start.name.partition(".")[0]:
            places = [importer.root if level else start.root]
        else:
            # An installed function's neighbours are other people's libraries.
            places = [] if top in PACKAGES else [root for root in roots if not _is_library(root)]
        if name and (module := find_module(name, places)):
            yield from _with_packages(module)

    return _with_imports(_with_packages(start), user_modules, remember)


def our_code_behind(start: Module, remember: Remember = _compute_now) -> dict[str, str]:
    """The digest of each module of ours that a plug-in runs, by path: a user's class may build on one of ours."""
    used = [start]
    if not start.is_ours:
        imports = {
            (level, name)
            for module in module_code(start, remember)
            for level, name in remember(module.file, _summarise_module)[1]
        }
        named = {name for level, name in imports if not level}
        named -= {name.partition(".")[0] for name in named if "." in name}  # Only the names that are taken.
        names = {behind for name in named for behind in [name, *_exported_from(name, remember)]}
        used = [module for name in names for module in _our_modules(start, 0, name)]
    return {module.path: digest for module, digest in _with_imports(used, _our_modules, remember).items()}


def _exported_from(name: str, remember: Remember) -> list[str]:
    """The module behind a name such as `labeling.Rule`. For a whole package, those behind all its names."""
    package, _, export = name.partition(".")
    stub = ROOT / package / "__init__.pyi"
    if package not in PACKAGES or not stub.is_file():
        return []
    exports = (origin.rpartition(".") for _, origin in remember(stub, _summarise_module)[1])
    return [f"{package}.{module}" for module, _, exported in exports if module and export in ("", exported)]


def method_code(file: Path, method: str, remember: Remember = _compute_now) -> dict[str, str]:
    """The digest of a method such as `SegmentRules.build`, and of each module of ours that it uses, by path."""
    digest, imports = remember(file, _summarise_methods)[method]
    importer = Module(ROOT, file)
    used = [module for level, name in imports for module in _our_modules(importer, level, name)]
    return {method: digest} | {
        module.path: code for module, code in _with_imports(used, _our_modules, remember).items()
    }


def _our_modules(importer: Module, level: int, name: str) -> Iterator[Module]:
    """Our packages' `__init__.py` files only re-export, so they are left out."""
    if not level and (module := _our_module(name)):
        yield module


@functools.cache
def _our_module(name: str) -> Module | None:
    """A cached run asks this thousands of times."""
    file = ROOT / f"{name.replace('.', '/')}.py"
    return Module(ROOT, file) if name.partition(".")[0] in PACKAGES and file.is_file() else None


def _with_packages(module: Module) -> list[Module]:
    """Importing `a.b.c` runs `a/__init__.py` and `a/b/__init__.py` too."""
    files = (module.root / folder / "__init__.py" for folder in Path(module.path).parents[:-1])
    return [module, *(Module(module.root, file) for file in files if file.is_file())]


def _is_library(root: Path) -> bool:
    return root.name in ("site-packages", "dist-packages") or root.is_relative_to(sysconfig.get_path("stdlib"))


def _with_imports(
    starts: Iterable[Module], imported: Callable[[Module, int, str], Iterable[Module]], remember: Remember
) -> dict[Module, str]:
    digests: dict[Module, str] = {}
    pending = list(starts)
    while pending:
        if (module := pending.pop()) not in digests:
            digests[module], imports = remember(module.file, _summarise_module)
            pending += [other for level, name in imports for other in imported(module, level, name)]
    return digests


def _summarise_module(file: Path) -> tuple[str, list[Import]]:
    tree = _parse(file)
    return _digest(tree), sorted({item for _, item in _imports(ast.walk(tree))})


def _summarise_methods(file: Path) -> dict[str, tuple[str, list[Import]]]:
    """Each method's digest, with its own imports and those of the file's that it uses."""
    tree = _parse(file)
    at_top = list(_imports(tree.body))
    summaries = {}
    for owner in (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)):
        for method in (node for node in owner.body if isinstance(node, ast.FunctionDef)):
            body = [node for statement in method.body for node in ast.walk(statement)]
            names = {node.id for node in body if isinstance(node, ast.Name)}
            imports = {item for name, item in at_top if name in names} | {item for _, item in _imports(body)}
            summaries[f"{owner.name}.{method.name}"] = _digest(method), sorted(imports)
    return summaries


def _imports(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, Import]]:
    """Each name that these statements bind, with each module that it may come from."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((alias.asname or alias.name.partition(".")[0], (0, alias.name)) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                for name in (node.module or "", ".".join(filter(None, [node.module, alias.name]))):
                    yield alias.asname or alias.name, (node.level, name)


def _parse(file: Path) -> ast.Module:
    try:
        return ast.parse(file.read_bytes())
    except (SyntaxError, ValueError) as error:
        raise ClausewiseError(f"{file} is not valid Python: {error}") from None


def _digest(tree: ast.AST) -> str:
    """Comments and spacing do not change a syntax tree."""
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest()
