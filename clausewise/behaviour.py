"""Hashes one object of a user's module with all that it uses, and nothing else that is in its file.

It follows a function to its bytecode, defaults, closure and the globals that it names, and an instance to its class and
attributes. Plain data counts by value. What a library made, such as a model or a client, counts by the source of the
statements that made it.
"""

import ast
import collections
import datetime
import decimal
import dis
import functools
import hashlib
import itertools
import re
import sys
import types
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any

from clausewise.clashes import PACKAGES, ROOT
from clausewise.source_code import Module, find_module, module_code

_LITERALS = (
    *(types.NoneType, types.EllipsisType, int, float, complex, str, bytes, range, slice),
    *(PurePath, decimal.Decimal, datetime.date, datetime.timedelta),
)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_REFLECTION = frozenset({"globals", "vars", "eval", "exec", "__import__", "import_module"})
_BOOKKEEPING = re.compile(r"_abc_impl|__(dict|weakref|doc|module|firstlineno|annotations|orig_bases|dataclass_\w+)__")


def behaviour_digest(value: Any, modules: Sequence[Module], listed: Sequence[Any], position: int) -> str:
    """Return a digest that changes with anything in the user's `modules`, already imported, that `value` uses.

    `value` was made from `listed[position]`, where `listed` may be a global of the user's. Call it before `value` has
    run. An attribute `weight` counts only if the user's code reads one.
    """
    walk = _Walk(modules, listed, position)
    holder = next((held for held in (listed[position], listed) if id(held) in walk.named), None)
    try:
        walk.visit(value, holder)
        while "weight" in walk.names and walk.weights:
            walk.visit(*walk.weights.pop())
    except RecursionError:  # Data too deep to follow. All the code that could have made it counts.
        walk.source_of(None)
    return walk.hash.hexdigest()


class _Walk:
    def __init__(self, modules: Sequence[Module], listed: Sequence[Any], position: int) -> None:
        self.hash, self._listed, self._position = hashlib.sha256(), listed, position
        self.modules = {str(module.file): module for module in modules if not module.is_ours}
        self.namespaces = [
            (file, vars(loaded))
            for _, loaded in sorted(sys.modules.items())
            if type(loaded) is types.ModuleType and (file := vars(loaded).get("__file__")) in self.modules
        ]
        self.names: set[str] = set()
        """Every global and attribute that the user's code has named so far."""
        self.weights: list[tuple[Any, Any]] = []
        self._seen: dict[int, tuple[int, Any]] = {}
        self._sourced: set[int] = set()
        self.named = {id(value) for _, namespace in self.namespaces for value in namespace.values()}

    def visit(self, value: Any, holder: Any) -> None:
        """Add a value to the hash. `holder` is the last object on the way to it that has a global name."""
        kind = type(value)
        if isinstance(value, _LITERALS) and not self._is_users(kind):
            return self._add(repr(value))
        if isinstance(value, re.Pattern):
            return self._add(repr((value.pattern, value.flags)))
        if kind not in (tuple, frozenset):  # Whether equal ones are shared is the compiler's choice.
            if id(value) in self._seen:
                return self._add(f"seen {self._seen[id(value)][0]}")
            self._seen[id(value)] = len(self._seen), value
        holder = value if id(value) in self.named else holder
        self._add(kind.__qualname__)
        if kind is types.ModuleType:
            self._module(value, ())
        elif kind is types.FunctionType:
            self._function(value, holder)
        elif isinstance(value, type):
            self._class(value, holder)
        else:
            self._instance(value, holder)
        return self._add("end")

    def _add(self, text: str) -> None:
        self.hash.update(text.encode(errors="backslashreplace") + b"\0")

    def _is_users(self, kind: type) -> bool:
        return getattr(sys.modules.get(kind.__module__), "__file__", None) in self.modules

    def _instance(self, value: Any, holder: Any) -> None:
        kind, parts = type(value), _parts(value)
        is_known = self._is_users(kind) or kind.__module__.partition(".")[0] in PACKAGES
        for part in parts or ():
            self.visit(part, holder)
        if is_known:
            self.visit(kind, holder)
            slots = [name for base in kind.__mro__ for name in vars(base).get("__slots__", ())]
            state = {name: getattr(value, name, None) for name in slots} | getattr(value, "__dict__", {})
            self._attributes(state, holder)
        elif parts is None:
            self.source_of(holder)

    def _attributes(self, attributes: Mapping[str, Any], holder: Any) -> None:
        for name, attribute in attributes.items():
            if name == "weight":
                self.weights.append((attribute, holder))
            elif not _BOOKKEEPING.fullmatch(name):
                self._add(name)
                self.visit(attribute, holder)

    def _class(self, value: type, holder: Any) -> None:
        self._add(value.__qualname__)
        if self._is_users(value):
            self.visit(value.__bases__, holder)
            self._attributes(vars(value), holder)
        else:
            self._library(value.__module__)

    def _function(self, function: types.FunctionType, holder: Any) -> None:
        if function.__globals__.get("__file__") in self.modules:
            self._code(function.__code__, function.__globals__)
            self.visit((function.__defaults__, function.__kwdefaults__), holder)
        else:
            self._add(function.__qualname__)
            self._library(function.__globals__.get("__name__", ""))
        # A library's decorator holds the user's function in one of these.
        for cell in function.__closure__ or ():
            self.visit(cell.cell_contents if cell != types.CellType() else None, holder)
        self._attributes(vars(function), holder)

    def _code(self, code: types.CodeType, namespace: dict[str, Any]) -> None:
        self._add(repr((code.co_code, code.co_exceptiontable, code.co_names, code.co_varnames, code.co_argcount)))
        self.names.update(code.co_names)
        for constant in code.co_consts:
            if isinstance(constant, types.CodeType):
                self._code(constant, namespace)
            else:
                self.visit(constant, None)
        instructions = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for step, following in itertools.pairwise(instructions):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in namespace:
                is_dotted = following.opname in ("LOAD_ATTR", "LOAD_METHOD")
                self._global(namespace[step.argval], [following.argval] if is_dotted else [])
            elif step.opname == "IMPORT_NAME":
                self._late_import(step.argval, code.co_names)
        if _REFLECTION.intersection(code.co_names):
            self._whole(self.modules[namespace["__file__"]])

    def _global(self, value: Any, attributes: Sequence[str]) -> None:
        if type(value) is types.ModuleType:
            self._module(value, attributes)
        else:
            self.visit(value, value)

    def _module(self, loaded: types.ModuleType, attributes: Sequence[str]) -> None:
        """Of a user's module, `helpers.clean` uses only `clean`. Used in any other way, all of it counts."""
        self._add(loaded.__name__)
        namespace = vars(loaded)
        if attributes and attributes[0] in namespace and namespace.get("__file__") in self.modules:
            self._global(namespace[attributes[0]], ())
        elif namespace.get("__file__") in self.modules or namespace.get("__file__") is None:
            self._late_import(loaded.__name__, ())
        else:
            self._library(loaded.__name__)

    def _late_import(self, name: str, imported_names: Sequence[str]) -> None:
        """The import may be relative, so any of the user's modules with such a part in its name counts."""
        parts = {name.rpartition(".")[2]} if name else set(imported_names)
        for module in sorted(self.modules.values()):
            if parts.intersection(module.name.split(".")):
                self._whole(module)
        self._library(name)

    def _library(self, name: str) -> None:
        self._add(name)
        if name.partition(".")[0] in PACKAGES and (module := find_module(name, [ROOT])):
            self._add(_our_code(module))

    def _whole(self, module: Module) -> None:
        self._add(repr(sorted(module_code(module).values())))

    def source_of(self, holder: Any) -> None:
        """Add the statements that set or change the globals that name `holder`, and all that those use."""
        if id(holder) in self._sourced:
            return None
        self._sourced.add(id(holder))
        if holder is None:
            return self._add(repr(sorted(digest for m in self.modules.values() for digest in module_code(m).values())))
        for file, namespace in self.namespaces:
            if names := {name for name, value in namespace.items() if value is holder}:
                statements: list[ast.AST] = list(_statements_making(names, ast.parse(Path(file).read_bytes())))
                if holder is self._listed and len(statements) == 1:
                    items = getattr(getattr(statements[0], "value", None), "elts", [])
                    if len(items) == len(holder) and not any(isinstance(item, ast.Starred) for item in items):
                        statements = [items[self._position]]  # The list's other items had no part in it.
                for statement in statements:
                    self._add(ast.dump(statement))
                    for name in sorted(_names_in(statement, ast.Load) & namespace.keys()):
                        self._global(namespace[name], ())
        return None


@functools.cache
def _our_code(module: Module) -> str:
    return repr(sorted(module_code(module).values()))


def _parts(value: Any) -> list[Any] | None:
    """What a container or a wrapper of functions holds. None for any other object."""
    if isinstance(value, dict | types.MappingProxyType):
        factory = value.default_factory if isinstance(value, collections.defaultdict) else None
        return [factory, *(part for item in value.items() for part in item)]
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, types.MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, types.BuiltinFunctionType):
        return [value.__qualname__, value.__self__]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, functools.cached_property):
        return [value.func]
    if isinstance(value, staticmethod | classmethod | functools._lru_cache_wrapper):
        return [value.__wrapped__]
    if isinstance(value, _LITERALS):
        return [repr(value)]
    return [] if isinstance(value, types.MemberDescriptorType | types.GetSetDescriptorType) else None


def _statements_making(names: set[str], tree: ast.Module) -> Iterator[ast.stmt]:
    """The top-level statements that bind one of the `names`, or that may change its value. A weight is left out."""
    setters = {
        statement.name
        for statement in tree.body
        if isinstance(statement, _DEFINITIONS)
        and any(isinstance(node, ast.Global) and names.intersection(node.names) for node in ast.walk(statement))
    }
    for statement in tree.body:
        if isinstance(statement, _DEFINITIONS):
            is_making = statement.name in names | setters
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            changed = [target for target in targets if getattr(target, "attr", None) != "weight"]
            is_making = any(names & _names_in(target, ast.expr_context) for target in changed)
        else:
            is_making = bool((names | setters) & _names_in(statement, ast.expr_context))
        if is_making:
            yield statement


def _names_in(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, context)}
