"""No file of the package is in a circle of imports, wherever in the file the import stands."""

import ast
from graphlib import TopologicalSorter

from support import ROOT


def imports_of(node, package):
    if isinstance(node, ast.If) and "TYPE_CHECKING" in ast.dump(node.test):
        return
    if isinstance(node, ast.ImportFrom):
        for alias in node.names:
            member = f"{node.module}.{alias.name}"
            yield member if member in package else node.module
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    for child in ast.iter_child_nodes(node):
        yield from imports_of(child, package)


def test_there_is_no_circle():
    package = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "wekarp").rglob("*.py")
    }
    graph = {
        name: set(imports_of(ast.parse(path.read_text("utf-8")), package)) & package.keys()
        for name, path in package.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(package)
