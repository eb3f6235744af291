"""Imports point one way through the folders, and heavy libraries stay where they belong."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["cli", "flows", "api", "tasks", "readers", "reports", "stats", "sql", "schemas"]
ALLOWED_IN = {
    "prefect": {"flows"},
    "duckdb": {"sql"},
    "pandera": {"readers", "schemas"},
    "great_expectations": {"tasks"},
}


def imported(path):
    """The folders and libraries that a file imports, at the top or inside a function."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level != 1:
            module = ".".join(filter(None, ["itsc" * bool(node.level), node.module]))
            names = [f"{module}.{alias.name}" for alias in node.names]
        else:
            continue
        for name in names:
            package, inner, *_ = *name.split("."), ""
            yield package if package != "itsc" else inner if inner in LAYERS else "api"


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    forbidden = set(LAYERS[: LAYERS.index(layer)])
    forbidden |= {library for library, homes in ALLOWED_IN.items() if layer not in homes}
    files = list((ROOT / layer).glob("*.py"))
    assert files
    assert [
        (path.name, name) for path in files for name in imported(path) if name in forbidden
    ] == []


def test_the_check_sees_each_kind_of_import(tmp_path):
    path = tmp_path / "sample.py"
    path.write_text(
        "import duckdb\nfrom .. import cli\nfrom ..flows.x import y\nfrom .._a import b"
    )
    assert list(imported(path)) == ["duckdb", "cli", "flows", "api"]
