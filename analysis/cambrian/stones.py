"""Does the sixth conversion evolve only when the five before it pay?

python -m analysis.cambrian.stones
"""

import pandas as pd

from analysis.cambrian.worlds import Keys, each_run, last_tenth, run, share_at_work
from analysis.estimates import show

ESTABLISHED = 0.1  # the share of all organisms in which a conversion must be at work


def main(overrides: Keys | None = None) -> None:
    rows = []
    for about, own in each_run(run("stones", overrides)):
        shares = share_at_work(own, list(range(1, 11)))
        sixth = shares["gland 6"]
        first = sixth.index[sixth >= ESTABLISHED].min()
        rows.append(
            about | {"established at": first, "most": sixth.max(), **last_tenth(shares).mean()}
        )
    table = pd.DataFrame(rows).set_index(["variant", "seed"])
    show("The sixth conversion, and each one's share of organisms at the end", table, 2)
    show(
        "Runs in which the sixth was established",
        table.groupby("variant")[["established at"]].count(),
    )


if __name__ == "__main__":
    main()
