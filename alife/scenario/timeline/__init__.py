"""A scenario through time: changes, ramps, seasons and branches."""
