import ast
from importlib import import_module
from operator import attrgetter
from pathlib import Path

from twins.index import TWINS

import alife

PACKAGE = Path(alife.__file__).parent


def kernels():
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            decorators = map(ast.unparse, getattr(node, "decorator_list", ()))
            if any(each.rpartition(".")[2] == "kernel" for each in decorators):
                yield f"{module}:{node.name}"


def test_every_kernel_is_listed():
    assert set(kernels()) == set(TWINS), "give each kernel a twin, and list it in twins/index.py"


def test_every_twin_exists():
    for twin in TWINS.values():
        module, name = twin.split(":")
        assert callable(attrgetter(name)(import_module(f"twins.{module}"))), twin


def test_twins_borrow_nothing_from_alife():
    for path in (Path(__file__).parents[1] / "twins").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert "alife" not in ast.unparse(node), path.name
