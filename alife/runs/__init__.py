"""Running scenarios in batches: planning the runs, handing them to workers, and mending them."""
