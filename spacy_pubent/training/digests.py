"""Digests of the code and data files behind a result, so that it is made again only if they change.

The source is read and never imported. From the given modules or definitions, a digest follows every
name that they use, through imports inside functions too, to the definitions behind it. A string
leads to the data file or the spaCy entry point of that name. Comments, docstrings, layout and
whatever is not reached do not count.
"""

import ast
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

_PACKAGES = ("spacy_pubent", "scripts")
_NO_PLUGINS = ("console_scripts", "spacy_displacy_colors")
_NOT_ON_IMPORT = ("TYPE_CHECKING", "__name__ == '__main__'")
_ON_IMPORT = ""
"""Stands for a module's statements that define no name."""


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node


def _imports(statement: ast.AST) -> Iterator[tuple[str, ast.Import | ast.ImportFrom]]:
    """An import as one statement for each name that it binds."""
    if isinstance(statement, ast.Import):
        for alias in statement.names:
            yield alias.asname or alias.name.partition(".")[0], ast.Import([alias])
    elif isinstance(statement, ast.ImportFrom):
        for alias in statement.names:
            yield alias.asname or alias.name, ast.ImportFrom(statement.module, [alias], 0)


def _definitions(path: Path) -> dict[str, list[ast.stmt]]:
    """A module's top-level statements by the names that they bind."""
    found: dict[str, list[ast.stmt]] = defaultdict(list)
    for statement in _WithoutDocstrings().visit(ast.parse(path.read_bytes())).body:
        names = []
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for name, single in _imports(statement):
                found[name].append(single)
            continue
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names = [statement.name]
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            used = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            names = [node.id for node in used if isinstance(node.ctx, ast.Store)]
        elif isinstance(statement, ast.If) and ast.unparse(statement.test) in _NOT_ON_IMPORT:
            names = [f"if {ast.unparse(statement.test)}"]
        for name in names or [_ON_IMPORT]:
            found[name].append(statement)
    return dict(found)


class Code:
    """The source of some packages, given by their folders. A root is `module` or `module:name`."""

    def __init__(
        self, packages: Iterable[Path], entry_points: Iterable[tuple[str, str]] = ()
    ) -> None:
        self.packages, self.entry_points = list(packages), dict(entry_points)
        self.modules = {
            ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(
                ".__init__"
            ): path
            for package in self.packages
            for path in package.rglob("*.py")
        }
        self._definitions = cache(_definitions)
        self._uses = cache(lambda module, name: list(self._used_by(module, name)))
        self._dumps = cache(ast.dump)

    def digest(self, *roots: str) -> str:
        definitions, data = self._reach(roots)
        dumps = (self._dumps(s) for key in definitions for s in self._statements(*key))
        contents = (path.read_bytes().replace(b"\r\n", b"\n") for path in sorted(data))
        return hashlib.sha256(b"\0".join([*sorted(map(str.encode, dumps)), *contents])).hexdigest()

    def files(self, *roots: str) -> set[Path]:
        """The modules and data files that the digest of these roots draws on."""
        definitions, data = self._reach(roots)
        return {self.modules[module] for module, _ in definitions} | data

    def _reach(self, roots: Iterable[str]) -> tuple[set[tuple[str, str]], set[Path]]:
        waiting: list[tuple[str, str] | Path] = [key for root in roots for key in self._named(root)]
        definitions, data = set(), set()
        while waiting:
            if isinstance(key := waiting.pop(), Path):
                data.add(key)
            elif key not in definitions:
                definitions.add(key)
                waiting += [(key[0], _ON_IMPORT), *self._uses(*key)]
        return definitions, data

    def _named(self, root: str) -> list[tuple[str, str]]:
        module, _, name = root.partition(":")
        defined = self._definitions(self.modules[module])
        if name and name not in defined:
            raise KeyError(root)
        return [(module, name)] if name else [(module, name) for name in defined]

    def _statements(self, module: str, name: str) -> list[ast.stmt]:
        return self._definitions(self.modules[module]).get(name, [])

    def _used_by(self, module: str, name: str) -> Iterator[tuple[str, str] | Path]:
        for node in (node for s in self._statements(module, name) for node in ast.walk(s)):
            if isinstance(node, ast.Name) and self._statements(module, node.id):
                yield module, node.id
            elif isinstance(node, ast.Import | ast.ImportFrom):
                source = getattr(node, "module", None)
                for alias in node.names:
                    if (
                        whole := f"{source}.{alias.name}" if source else alias.name
                    ) in self.modules:
                        yield from self._named(whole)
                    elif source in self.modules:
                        yield source, alias.name
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                if node.value in self.entry_points:
                    yield from self._named(self.entry_points[node.value])
                yield from self._data_named(node.value, self.modules[module])

    def _data_named(self, text: str, module: Path) -> Iterator[Path]:
        """The data files of this name. A stem may be any word, and counts in its folder alone."""
        for path in self._data.get(text, []):
            if text == path.name or module.is_relative_to(path.parents[1]):
                yield path

    @cached_property
    def _data(self) -> dict[str, list[Path]]:
        """The files of the `data` folders, by name and by stem."""
        found = defaultdict(list)
        for path in (path for package in self.packages for path in package.glob("*/data/*")):
            for name in {path.name, path.stem}:
                found[name].append(path)
        return found


@cache
def project_code() -> Code:
    """This package, and the project's scripts where they can be imported."""
    specs = filter(None, map(find_spec, _PACKAGES))
    folders = [Path(folder) for spec in specs for folder in spec.submodule_search_locations or ()]
    plugins = (e for e in distribution("spacy-pubent").entry_points if e.group not in _NO_PLUGINS)
    return Code(folders, ((entry.name, entry.value) for entry in plugins))


def code_digest(*roots: str) -> str:
    """The digest of these modules, or of single definitions given as `module:name`."""
    return project_code().digest(*roots)
