"""Follow a scenario's keys through time: events, ramps, seasons and branches."""
