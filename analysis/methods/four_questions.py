"""Answer four common kinds of question, each with the design that suits it.

python -m analysis.methods.four_questions
"""

from pathlib import Path

import alife
from analysis.estimates import save

HERE = Path(__file__).parent
# For each scenario, the kind of figure that answers its question, and that figure's options.
QUESTIONS = {
    "dimming": ("comparison", {"band": "north polar", "steps": slice(1500, 2000)}),
    "response": ("response", {"measure": "mean_level"}),
    "sensitivity": ("sensitivity", {}),
    "ranking": ("ranking", {}),
}
# The columns that each answer needs.
COLUMNS = {
    "dimming": ["variant", "mean", "difference", "difference_low", "difference_high", "verdict"],
    "response": ["organisms.mutation", "mean", "mean_low", "mean_high"],
    "sensitivity": ["key", "share", "share_low", "share_high"],
    "ranking": ["learner", "rank", "rank_low", "rank_high", "rival", "wins", "losses", "beats"],
}


def main() -> None:
    for name, (kind, options) in QUESTIONS.items():
        results = alife.load(alife.run(HERE / f"question-{name}.yaml"))
        figure = results.plot(kind, **options)
        table = alife.compare(results, **options) if kind == "comparison" else figure.numbers
        print(f"{name}\n{table[COLUMNS[name]].round(3).to_string(index=False, na_rep='')}\n")
        save(figure, f"question-{name}.png")


if __name__ == "__main__":
    main()
