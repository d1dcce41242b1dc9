"""What a module's code is, for a cache key: its syntax tree and those of all that it imports."""

import ast
import hashlib
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# Read at import, so that they describe the code in memory even if the files change later.
OWN_FILES = {
    path: path.read_bytes() for path in sorted(PACKAGE.rglob("*.py*")) if path.suffix != ".pyc"
}
# These are imported by name, which no import statement shows.
OPTIMIZERS = {
    path.stem.replace("_", "-"): f"{PACKAGE.name}.optimizers.{path.stem}"
    for path in PACKAGE.glob("optimizers/[a-z]*.py")
}
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)
# Libraries may also come through PYTHONPATH or a .pth file, as with a cluster's modules.
_LIBRARY_FOLDERS = [
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    *(folder for folder in sys.path if folder and any(Path(folder).glob("*.dist-info"))),
]


def describe(modules: Iterable[str]) -> list[tuple[str, str]]:
    """A mark for each of these modules and for all that they import, which any edit changes.

    Comments, docstrings and layout do not count. A library's mark is when it was installed.
    """
    marks: dict[str, str] = {}
    waiting = set(modules)
    while waiting:
        name = waiting.pop()
        file = _file(name)
        if file is None:
            continue
        if _is_library(name, file):
            library = name.partition(".")[0]
            marks[library] = str((_file(library) or file).stat().st_mtime_ns)
        else:
            package = name if file.stem == "__init__" else name.rpartition(".")[0]
            marks[name], imports = _parse(OWN_FILES.get(file) or file.read_bytes(), package)
            waiting |= imports - marks.keys()
    return sorted(marks.items())


def is_users(module: str) -> bool:
    """Whether a module is a notebook or a user's file, and not this package or a library."""
    library = module.partition(".")[0]
    if library == PACKAGE.name:
        return False
    file = _file(module)
    return not _is_library(module, file) if file else library not in sys.stdlib_module_names


def _is_library(name: str, file: Path) -> bool:
    if name.partition(".")[0] == PACKAGE.name:
        return False
    return file.suffix != ".py" or any(file.is_relative_to(each) for each in _LIBRARY_FOLDERS)


def _file(name: str) -> Path | None:
    """Where a module comes from, found without running it."""
    parts = name.split(".")
    if parts[0] == PACKAGE.name:
        stem = PACKAGE.joinpath(*parts[1:])
        choices = stem / "__init__.pyi", stem / "__init__.py", stem.with_suffix(".py")
        return next((path for path in choices if path in OWN_FILES), None)
    if name == "__main__" or parts[0] in sys.stdlib_module_names:
        return None
    origin = getattr(sys.modules.get(name), "__file__", None)
    folders = None
    for part in () if origin else parts:
        spec = PathFinder.find_spec(part, folders)
        if spec is None:
            return None
        origin, folders = spec.origin, list(spec.submodule_search_locations or ())
    return Path(origin) if origin and Path(origin).is_file() else None


@cache
def _parse(source: bytes, package: str) -> tuple[str, frozenset[str]]:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node):
            del node.body[0]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), frozenset(_imports(tree, package))


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module, names, level):
                above = package.split(".")[: package.count(".") + 2 - level] if level else []
                base = ".".join([*above, *filter(None, [module])])
                for alias in names:
                    yield from (_home(base, alias.name), f"{base}.{alias.name}")
            case ast.Constant(str(text)) if text in OPTIMIZERS:
                yield OPTIMIZERS[text]


def _home(module: str, name: str) -> str:
    """The one module that a lazy package of ours takes `name` from; else `module` itself."""
    stub = _file(module) if module.partition(".")[0] == PACKAGE.name else None
    if stub is None or stub.suffix != ".pyi":
        return module
    for node in ast.parse(OWN_FILES[stub]).body:
        if isinstance(node, ast.ImportFrom) and node.names[0].name == name:
            return f"{module}.{node.module or name}"
    return f"{module}.{name}"
