"""The law sets, each a list of phases, and the phases that they share."""
