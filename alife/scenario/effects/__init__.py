"""Refuse the keys that a user gives and that would have no effect."""
