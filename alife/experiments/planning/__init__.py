"""Turn what the user asked for into a list of runs, each checked before any starts."""
