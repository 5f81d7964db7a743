"""Figures of forms, genes and descent."""
