"""From what the user asked for to a list of runs, each checked before the first one starts."""
