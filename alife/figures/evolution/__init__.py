"""Draw the figures of evolution: bodies, genes, diversity and descent."""
