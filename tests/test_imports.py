import graphlib

import grimp


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside a function count, and so do those that are only for types."""
    graph = grimp.build_graph("statesearch", "puzzles", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) - {module} for module in graph.modules}
    assert set(graphlib.TopologicalSorter(imports).static_order()) == graph.modules
