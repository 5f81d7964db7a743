# The food and bodies of the trials, in a world where life has a cost: those that choose well
# divide, and the rest starve. All levels are alike, so merging only crosses two sets of genes.
description: A small world of the trials' food, with selection.
world: {width: 64, height: 40, topology: torus}
climate: [{name: garden, rule: B3/S23, spores: 0.06}]
start: {founders: 80, founder_levels: 1, founder_energy: 40}
organisms:
  food: {red: 1, blue: -0.5}
  speed: 3
  vision: 7
  full_size: 8
  prey_gap: 0
  arising: false
  mutation: 0.2
  mutation_size: 0.5
  maturity: 5
  level_mutation: 0.5
  genes: {willingness: 0.05, divide_energy: 2}
  energy: {keep_cell: 0, cell_upkeep: 0.01, level_upkeep: 0, move: 0, new_cell: 1}
events:
  - {name: accidents, at: 20, every: 1, kill: {share: 0.02}}  # or generations would be long
log: {every: 50, latitude_bins: 1}
checkpoint: {every: 5000}
