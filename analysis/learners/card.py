"""Score the ten learners and three baselines in the five trials.

python -m analysis.learners.card
"""

import alife
from analysis.estimates import save, show

SCORE = "{score:z.2f} [{score_low:z.2f}, {score_high:z.2f}]"
LEAD = "{difference:+z.2f} [{difference_low:+z.2f}, {difference_high:+z.2f}] {corrected_verdict}"


def show_card(title: str, results: alife.Results, baseline: str, cell: str) -> None:
    card = alife.compare(results, baseline=baseline).set_index(["learner", "variant"])
    show(title, card.apply(cell.format_map, axis=1).unstack(sort=False))


def main(overrides: dict[str, object] | None = None) -> None:
    results = alife.load(alife.run(alife.load_scenario("trials", overrides)))
    show_card("Scores", results, "greedy", SCORE)
    for baseline in ("greedy", "ecology"):
        show_card(f"The lead over {baseline}", results, baseline, LEAD)
    save(results.plot("card"), "card.png")
    save(results.plot("recovery"), "recovery.png")


if __name__ == "__main__":
    main()
