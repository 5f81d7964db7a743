"""Declare the table `runs`, of each run's status. The store writes it, and not the recorder."""

from alife.logs.table import NUMBER, TEXT, WHOLE, Table

RUNS = Table(
    "runs",
    "A row for each run, with its status.",
    keys=(),
    columns={
        **dict.fromkeys(("scenario", "variant"), TEXT),
        **dict.fromkeys(("replicate", "seed"), WHOLE),
        "status": TEXT,
        "steps": WHOLE,
        "seconds": NUMBER,
        "organisms": WHOLE._replace(null=-1),
        **dict.fromkeys(("error", "version"), TEXT),
        "laws": WHOLE._replace(null=-1),
    },
    needs_organisms=False,
)
