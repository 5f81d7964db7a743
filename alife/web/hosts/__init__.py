"""What carries the page: a server of its own, a notebook, or Mesa's SolaraViz."""
