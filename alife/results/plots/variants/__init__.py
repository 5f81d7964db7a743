"""Figures of one measure across a batch's variants."""
