"""The figures, by subject. `kinds` lists them all."""
