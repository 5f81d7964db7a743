"""Changing a living world, by an event or by hand."""
