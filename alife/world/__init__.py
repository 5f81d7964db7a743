"""The running world. Start at `laws/sets.py`, which lists what happens in a step."""
