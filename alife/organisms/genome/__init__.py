"""Store, breed and run genomes, the lists of rules that give each cell of a body its role.

- `notation` reads and writes rules as text, `packing` turns them into numbers, and `written` checks
  the genomes that users write. `tissues` has the scenario's keys.
- `pool` stores the genomes, `breeding` mutates and crosses them, and `development` runs them.
"""
