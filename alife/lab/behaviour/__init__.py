"""What becomes of a pattern, alone or when a glider hits it."""
