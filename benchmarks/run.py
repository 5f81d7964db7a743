"""Every benchmark, as one table. Run it with nothing else running.

python benchmarks/run.py [PART ...]
"""

import os
import sys
from importlib import import_module

PARTS = (
    "engine",
    "ways_in",
    "automaton",
    "organisms",
    "terra",
    "fields",
    "shares",
    "evolution",
    "cambrian",
    "changes",
    "following",
    "scaling",
    "startup",
    "first_minute",
    "batches",
    "big_batch",
    "searches",
    "search_time",
    "browser",
    "long_run",
)

if __name__ == "__main__":
    os.environ["ALIFE_THREADS"] = "1"
    print("| what | measured |\n|---|---|")
    for part in sys.argv[1:] or PARTS:
        for row in import_module(part).measure():
            print("| " + " | ".join(row) + " |", flush=True)
