"""Each run's status. The run folder writes it, and not the recorder."""

from alife.logs.table import NUMBER, TEXT, WHOLE, Table

TABLE = Table(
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
