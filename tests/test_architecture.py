"""The rules of docs/contributing.md, checked on the source without importing it."""

import ast
import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = "spacy_pubent"
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_bytes())
    for folder in (PACKAGE, "scripts")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if path.stem != "__init__"
}


def imports_of(module):
    """The modules of ours that it imports anywhere: inside functions and for types too."""
    names = set()
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            names.update([node.module, *(f"{node.module}.{alias.name}" for alias in node.names)])
    return names & MODULES.keys()


def documented_order():
    """The folders and files in the first column of the guide's table."""
    guide = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
    cells = re.findall(r"^\| (`.*?) \|", guide.partition("## The folders")[2], re.M)
    return [name for cell in cells for name in re.findall(r"`(\w+)(?:/|\.py)`", cell)]


def folder_of(module):
    top, second, *_ = module.split(".")
    return second if top == PACKAGE else top


def test_each_folder_imports_only_from_those_above_it():
    order = documented_order()
    assert set(order) == set(map(folder_of, MODULES))
    upward = [
        f"{module} imports {imported}"
        for module in MODULES
        for imported in imports_of(module)
        if order.index(folder_of(imported)) > order.index(folder_of(module))
    ]
    assert upward == []


def test_no_imports_go_in_a_circle():
    graph = {module: imports_of(module) for module in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for module, tree in MODULES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(module)
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}
