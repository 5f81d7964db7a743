"""The learners and mechanisms that a scenario can name without a file of its own.

The learner `name` is the class `Name` in `alife/learners/builtin/name.py`, and likewise for a
mechanism in `alife/mechanisms/builtin/`. They are imported only when a world uses them.
"""

# One for each level.
LADDER = (
    "bayes",
    "genetic",
    "analogy",
    "rules",
    "gradient",
    "process",
    "market",
    "clan",
    "regulation",
    "ecology",
)
BASELINES = ("still", "random", "drift", "greedy", "oracle")  # these learn nothing
LEARNERS = (*LADDER, "master", *BASELINES)

# The labels that score 0 and 1 in a trial.
RANDOM, REFERENCE = "random", "reference"

MECHANISMS = ("plague", "thermal")
