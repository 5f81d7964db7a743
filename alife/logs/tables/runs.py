"""Declare the table `runs`, of each run's status. The store writes it, and not the recorder."""

from alife.logs.table import NUMBER, TEXT, WHOLE, Table

RUNS = Table(
    "runs",
    "A row for each run, with its status.",
    keys=(),
    columns={
        "scenario": TEXT.means("The name of the run's scenario."),
        "variant": TEXT.means("The name of the run's variant. It is `base` if there is no sweep."),
        "replicate": WHOLE.means("The number of the replicate, counted from 0."),
        "seed": WHOLE.means("The run's seed, which is the scenario's seed plus the replicate."),
        "status": TEXT.means(
            "`waiting` if the run has no checkpoint yet, and otherwise `unfinished`, `finished` "
            "or `failed`."
        ),
        "steps": WHOLE.means("The step of the run's last checkpoint."),
        "seconds": NUMBER.means("The time that workers have spent on the run."),
        "organisms": WHOLE._replace(null=-1).means(
            "The number of organisms alive at the last checkpoint. It is null for the bare "
            "automaton."
        ),
        "error": TEXT.means("Why the run failed, if it did."),
        "version": TEXT.means("The version of alife that last took the run further."),
        "laws": WHOLE._replace(null=-1).means(
            "The version of the model's laws that the run used. A seed gives the same numbers "
            "under the same version."
        ),
    },
    needs_organisms=False,
)
