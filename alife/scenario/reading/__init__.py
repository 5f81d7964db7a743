"""From YAML text or Python values, layer upon layer, to checked keys."""
