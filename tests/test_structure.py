"""Rules of the code's shape that ruff and import-linter cannot check."""

import ast
import re
from collections import defaultdict
from pathlib import Path

from mcviz.tasks import TASKS

ROOT = Path(__file__).parents[1]
TREES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in sorted((ROOT / "mcviz").rglob("*.py"))}


def twins(names):
    """Those that differ only by an ending such as -s or -er."""
    by_stem = defaultdict(list)
    for name in names:
        by_stem[re.sub("(s|er|ing|e)+$", "", name.strip("_").lower())].append(name)
    return [group for group in by_stem.values() if len(group) > 1]


def test_no_two_modules_have_near_twin_names():
    assert twins(["table", "tables", "export", "exporter", "run"]) == [
        ["table", "tables"],
        ["export", "exporter"],
    ]
    names = [path.parent.name if path.stem == "__init__" else path.stem for path in TREES]
    # A task's drawings are in a folder of its name, each package may have a base, and runs/ has its Run.
    assert twins(name for name in names if name not in ("base", "run", *TASKS)) == []


def test_no_two_types_have_near_twin_names():
    classes = [node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef)]
    assert twins(classes) == []


def test_no_conditional_expression_stands_as_a_statement():
    for path, tree in TREES.items():
        for node in ast.walk(tree):
            assert not (isinstance(node, ast.Expr) and isinstance(node.value, ast.IfExp | ast.BoolOp)), (
                path,
                node.lineno,
            )
