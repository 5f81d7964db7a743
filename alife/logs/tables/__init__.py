"""The log tables, a module for each. docs/logs.md describes their columns."""

from importlib import import_module

from alife.logs.table import Table

_NAMES = (
    "runs",
    "bands",
    "latitudes",
    "levels",
    "learners",
    "lives",
    "ages",
    "organisms",
    "measures",
    "climate",
    "events",
    "genes",
    "forms",
    "species",
    "types",
    "roles",
    "meals",
    "regions",
    "residents",
)

TABLES: dict[str, Table] = {name: import_module(f"{__name__}.{name}").TABLE for name in _NAMES}
RUNS = TABLES["runs"]
LOG_TABLES = {name: table for name, table in TABLES.items() if table is not RUNS}
