"""Provide what all figures draw with: panels, curves, line styles, event marks and bodies."""
