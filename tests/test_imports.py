"""pyproject.toml has the import contracts, which `make lint` checks."""

from graphlib import TopologicalSorter

import grimp
import pytest

from games import INSTALLED

pytestmark = pytest.mark.once

BY_A_STRING = {
    "games.engine.catalogue": "game",
    "games.lessons.by_game": "lesson",
    "games.starts.by_game": "starts",
}


def test_there_is_no_circle_even_for_types_inside_a_function_or_by_a_string():
    apps = ("accounts", "config", "games", "identity", "leaderboards", "plumbing")
    graph = grimp.build_graph(*apps, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    for loader, name in BY_A_STRING.items():
        imports[loader] |= {f"{package}.{name}" for package in INSTALLED}

    in_order = list(TopologicalSorter(imports).static_order())  # A circle raises CycleError.

    assert sorted(in_order) == sorted(graph.modules)
