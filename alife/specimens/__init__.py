"""Creatures to keep: the class that users hold, its file and its picture, and the zoo."""
