"""Getting between the steps of a run, which would otherwise take many at once."""

from alife.world.simulation import Simulation


def in_place_of_advance(monkeypatch, function):
    """Make runs and replays take each step by calling this function with their Simulation."""
    monkeypatch.setattr(Simulation, "advance", function)
    monkeypatch.setattr(Simulation, "advance_some", lambda world, n_most: function(world))
