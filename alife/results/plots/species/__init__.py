"""Figures of species, their bodies and their food."""
