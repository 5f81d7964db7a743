"""Run a world, from its first step to its checkpoints and pictures.

`simulation.py` holds a world's state and steps it, and `world.py` wraps that as the Mesa model that
users see. `start.py` and `branch.py` make a simulation, and `events.py` changes one as it runs.
"""
