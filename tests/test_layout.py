"""Imports point one way, heavy libraries stay where they belong, and words stay in text/."""

import ast
import re
import tomllib
from collections import Counter
from graphlib import TopologicalSorter

import pytest
from source import FILES, LAYERS, ROOT, TREES, layer_of, strings

ALLOWED_IN = {
    "prefect": {"flows"},
    "starlette": {"app"},
    "duckdb": {"sql"},
    "pandera": {"schemas"},
    "great_expectations": {"tasks"},
    "altair": {"reports"},
    "babel": {"text", "readers"},
}
# An error is put into words when it is printed.
POINTS_UP = ("itsc.schemas.errors", "itsc.text.catalogue")
# A capital letter and three words, or four words with one of English's commonest among them.
PROSE = re.compile(r"^[A-Z][a-z']+ [a-z']+ [a-z']+|\b\w+ (?:the|of|not|are|has) \w+ \w+")


def imported(tree):
    """The modules that code imports, at the top or inside a function."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else node.module for name in inner)


def breaches(module, tree):
    layer = layer_of(module)
    above = LAYERS[: LAYERS.index(layer)]
    if layer in ("stats", "sql"):
        above.append("text")
    return [
        name
        for name in imported(tree)
        if (layer_of(name) in above and name in FILES and (module, name) != POINTS_UP)
        or layer not in ALLOWED_IN.get(name.partition(".")[0], LAYERS)
    ]


def test_imports_point_down():
    assert "itsc.stats.decision.rule" in TREES
    assert {name: found for name, tree in TREES.items() if (found := breaches(name, tree))} == {}


def test_the_check_sees_each_kind_of_import_in_a_subfolder():
    code = "import duckdb, os\nfrom itsc import cli\nif 1: from itsc.tasks.link import episodes"
    found = breaches("itsc.stats.decision.rule", ast.parse(code))
    assert found == ["duckdb", "itsc.cli", "itsc.tasks.link.episodes"]


def test_no_imports_go_round_in_a_circle():
    needs = {
        name: {other for other in imported(tree) if (name, other) != POINTS_UP}
        for name, tree in TREES.items()
        if name != "itsc"  # which only names its functions, for type checkers
    }
    order = list(TopologicalSorter(needs).static_order())
    assert order.index("itsc.tasks.context") < order.index("itsc.tasks.count.counts")


def test_every_folder_is_packaged():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    folders = {name.rpartition(".")[0] or name for name in FILES}
    assert set(project["tool"]["setuptools"]["packages"]) == folders


def test_a_class_name_means_one_thing():
    nodes = (node for tree in TREES.values() for node in tree.body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []


@pytest.mark.parametrize("layer", ["app", "flows", "tasks", "reports", "stats", "sql"])
def test_no_sentence_is_written_outside_text(layer):
    written = [
        text for name, tree in TREES.items() if layer_of(name) == layer for text in strings(tree)
    ]
    for path in (ROOT / layer).rglob("*.sql"):
        written += re.findall("'([^']*)'", re.sub("--.*", "", path.read_text(encoding="utf-8")))
    assert written
    assert [text for text in written if PROSE.search(text)] == []


@pytest.mark.parametrize("text", ["Not linked yet", "too many of those sent have no result"])
def test_the_check_sees_a_sentence(text):
    assert PROSE.search(text)


def test_charts_use_none_of_altairs_chained_setters():
    """Each keeps its channel on the class, so the page could be given the brief's."""
    setters = {"scale", "axis", "legend", "title", "sort", "stack", "bin", "header", "type"}
    called = [
        ast.unparse(node.func)
        for name, tree in TREES.items()
        if ".charts." in name
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        if node.func.attr in setters and ("alt." in ast.unparse(node.func) or node.keywords)
    ]
    assert called == []
