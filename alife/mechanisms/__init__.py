"""Run mechanisms, which are the laws and measurements that a scenario adds to the step."""
