"""The laws of both releases, whose numbers are frozen. A module for each phase."""
