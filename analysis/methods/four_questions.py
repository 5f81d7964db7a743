"""Answer four common kinds of question, each with the design that suits it.

python -m analysis.methods.four_questions
"""

from pathlib import Path

import alife
from analysis.estimates import save, show

HERE = Path(__file__).parent
# For each scenario, the kind of figure that answers its question, and that figure's options.
QUESTIONS = {
    "dimming": ("comparison", {"band": "north polar", "steps": slice(1500, 2000)}),
    "response": ("response", {"measure": "mean_level"}),
    "sensitivity": ("sensitivity", {}),
    "ranking": ("ranking", {}),
}


def main() -> None:
    for name, (kind, options) in QUESTIONS.items():
        results = alife.load(alife.run(HERE / f"question-{name}.yaml"))
        figure = results.plot(kind, **options)
        if kind == "comparison":
            show(name, alife.compare(results, **options).T, 2)
        else:
            show(name, figure.numbers, 3)
        save(figure, f"question-{name}.png")


if __name__ == "__main__":
    main()
