"""Constants and measurements that a scenario adds to the step."""
