"""The shape of the source. import-linter holds the order of the packages."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

import grimp
from real_parts import ROOT


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("coplay", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_no_class_name_has_two_homes():
    tops = (node for path in (ROOT / "src").rglob("*.py") for node in ast.parse(path.read_bytes()).body)
    homes = Counter(node.name for node in tops if isinstance(node, ast.ClassDef))
    assert [name for name, count in homes.items() if count > 1 and not name.startswith("_")] == []
