# Food and poison change places whenever a cue is on, which the simplest learners cannot follow.
# Every mind sees as far as any other, so a higher one buys nothing but another way to learn.
description: Minds cost energy, and climb the ladder only where they can learn.
steps: 3000
replicates: 4
world: {width: 96, height: 60, topology: torus}
climate: [{name: garden, rule: B3/S23, spores: 0.06, light: 0}]
start: {founders: 150, founder_levels: 1, founder_energy: 40}
organisms:
  mind: {upkeep: 0.03}
  food: {red: 1, blue: -0.7, cue: 1}
  speed: 3
  vision: 7
  full_size: 8
  prey_gap: 0
  merging: false  # which would raise minds whatever they are worth
  arising: false
  level_mutation: 0.2
  genes: {divide_energy: 2}
  energy: {food: 3, keep_cell: 0, cell_upkeep: 0.01, level_upkeep: 0, move: 0}
events:
  - {name: accidents, at: 20, every: 1, kill: {share: 0.02}}  # or generations would be long
log: {every: 50, latitude_bins: 1}
checkpoint: {every: 1500}
sweep:
  - {name: learning}
  - {name: frozen, organisms.learning: false}
