"""Keeping each part of a Mesa model in step with the simulation."""
