"""Run the Life-like automaton, and read and write its rules and patterns."""
