"""Search for settings, and run a batch until its answer is precise enough."""
