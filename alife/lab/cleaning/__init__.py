"""Rules that clean specked pages: breeding them, and applying them to images."""
