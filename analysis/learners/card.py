"""Score the ten learners and three baselines in the five trials.

python -m analysis.learners.card
"""

import pandas as pd

import alife
from analysis.estimates import save, show

SCORE = "{score:z.2f} [{score_low:z.2f}, {score_high:z.2f}]"
LEAD = "{difference:+z.2f} [{difference_low:+z.2f}, {difference_high:+z.2f}] {corrected_verdict}"


def show_card(title: str, card: pd.DataFrame, cell: str) -> None:
    cells = card.set_index(["learner", "variant"]).apply(cell.format_map, axis=1)
    show(title, cells.unstack(sort=False))


def main(overrides: dict[str, object] | None = None) -> None:
    results = alife.load(alife.run(alife.load_scenario("trials", overrides)))
    show_card("Scores", alife.compare(results), SCORE)
    for baseline in ("greedy", "ecology"):
        card = alife.compare(results, baseline=baseline)
        show_card(f"The lead over {baseline}", card[card["learner"] != baseline], LEAD)
    save(results.plot("card"), "card.png")
    save(results.plot("recovery"), "recovery.png")


if __name__ == "__main__":
    main()
