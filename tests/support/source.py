"""The product's own source, for the tests of its structure."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Each may import only those after it.
LAYERS = [
    "cli",
    "app",
    "api",
    "flows",
    "tasks",
    "readers",
    "reports",
    "text",
    "stats",
    "sql",
    "schemas",
]


def module_name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(["itsc", *(part for part in parts if part not in ("api", "__init__"))])


def layer_of(module):
    second = module.partition(".")[2].partition(".")[0]
    return second if second in LAYERS else "api"


FILES = {module_name(path): path for layer in LAYERS for path in (ROOT / layer).rglob("*.py")}
TREES = {name: ast.parse(path.read_text(encoding="utf-8")) for name, path in FILES.items()}


def strings(tree):
    """Each piece of text in the code, docstrings aside. A gap in an f-string becomes {}."""
    if isinstance(tree, ast.JoinedStr):
        yield "".join(p.value if isinstance(p, ast.Constant) else "{}" for p in tree.values)
    elif isinstance(tree, ast.Constant) and isinstance(tree.value, str):
        yield tree.value
    elif not (isinstance(tree, ast.Expr) and isinstance(tree.value, ast.Constant)):
        for child in ast.iter_child_nodes(tree):
            yield from strings(child)
