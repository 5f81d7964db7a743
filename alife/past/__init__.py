"""Any step of a stored run, by running it again from a checkpoint."""
