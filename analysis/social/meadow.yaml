description: A small world of grazers that are all alike but for what the study adds.
world: {width: 96, height: 60, topology: torus}
climate: [{name: meadow, rule: B3/S23, spores: 0.03, light: 0}]
start: {founders: 150, founder_levels: 1, founder_energy: 40}
organisms:
  learners: bayes
  max_level: 1
  speed: 1
  vision: 1
  full_size: 8
  merging: false
  arising: false
  mutation: 0.1
  mutation_size: 0.7
  genes: {divide_energy: 2}
  energy: {food: 1, keep_cell: 0, cell_upkeep: 0.01, move: 0}
events:
  - {name: accidents, at: 20, every: 1, kill: {share: 0.02}}  # or generations would be long
log: {every: 100, latitude_bins: 1, lives: false}
checkpoint: {every: 100000}
