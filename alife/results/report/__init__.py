"""Comparisons in words, and the HTML page."""
