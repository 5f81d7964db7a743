"""This package declares the log tables, by subject. The manual's page is made from them.

To add a table, declare a `Table` at the top level of a module in this folder. It is found here.
"""

from importlib import import_module
from pkgutil import iter_modules

from alife.logs.table import Table
from alife.logs.tables.runs import RUNS

_MODULES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
_DECLARED = [each for module in _MODULES for each in vars(module).values() if type(each) is Table]

# The tables that a recorder fills, by name, in alphabetical order.
LOG_TABLES = dict(sorted((table.name, table) for table in _DECLARED if table is not RUNS))
TABLES = {RUNS.name: RUNS, **LOG_TABLES}
