"""Figures of what lives where."""
