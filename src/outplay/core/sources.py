"""A digest of a module's source and of all that it imports from outplay, at any depth.

A kernel sees only its module's globals, so imports inside functions and those for type checkers
do not count. Nor does `core.jit`: the options that it sets are in each kernel's own key.
"""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

_ROOT = Path(__file__).parent.parent
_DEFINITION = re.compile(rb"^(@|def |class )", re.MULTILINE)


@cache
def source_digest(module: str, path: Path) -> str | None:
    """It depends on content alone, not on paths or dates. None if a source cannot be read."""
    sources, waiting = {}, [(module, path)]
    try:
        while waiting:
            name, file = waiting.pop()
            if name not in sources:
                sources[name], imported = _read(name, file)
                waiting += imported
    except OSError:
        return None
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()[:16]


@cache
def _read(module: str, path: Path) -> tuple[str, list[tuple[str, Path]]]:
    """One file's digest, and the modules of outplay that it imports."""
    source = path.read_bytes()
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    names = set(_imports(_parse_head(source).body, package)) - {"outplay.core.jit"}
    found = [(name, file) for name in names if (file := _find(name))]
    return hashlib.sha256(source).hexdigest(), found


def _parse_head(source: bytes) -> ast.Module:
    """The source as far as its last import: to parse whole files would slow every start."""
    if after := _DEFINITION.search(source, source.rfind(b"import")):
        with suppress(SyntaxError):
            return ast.parse(source[: after.start()])
    return ast.parse(source)


def _imports(nodes: Iterable[ast.AST], package: str) -> Iterator[str]:
    """The modules that these statements take names from."""
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                parts = alias.name.split(".")
                shortest = len(parts) if alias.asname else 1
                yield from (".".join(parts[:end]) for end in range(shortest, len(parts) + 1))
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield f"{origin}.{alias.name}" if _find(f"{origin}.{alias.name}") else origin
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            yield from _imports(node.orelse, package)
        elif not isinstance(node, ast.FunctionDef | ast.expr):
            yield from _imports(ast.iter_child_nodes(node), package)


@cache
def _find(module: str) -> Path | None:
    """The file of a module of outplay. Names are matched in their case, on any file system."""
    top, *parts = module.split(".")
    if top != "outplay":
        return None
    stem = _ROOT.joinpath(*parts)
    if parts and stem.name not in _listing(stem.parent):
        return None
    files = (stem / "__init__.py", stem.with_suffix(".py"))
    return next((file for file in files if file.is_file()), None)


@cache
def _listing(folder: Path) -> set[str]:
    return {entry.stem for entry in folder.iterdir()} if folder.is_dir() else set()
