"""The law sets. Start at `sets.py`, which lists the phases of each."""
