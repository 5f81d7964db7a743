"""Draw the figures of species and tissues: the field guide, tree, food web and cells' roles."""
