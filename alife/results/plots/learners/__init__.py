"""Figures that compare learners."""
