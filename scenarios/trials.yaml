# A common garden: all have one level and one body, and nobody divides, merges, hunts or starves.
# So a learner's reward tells only how well it chooses.
# Enter your own with: --set organisms.learners+=my_learner.py:MyLearner
description: Five trials that tell the learners apart, scored from 0 for random to 1 for an oracle.
replicates: 12
world: {width: 210, height: 100, topology: torus}
climate: [{name: garden, rule: B3/S23, spores: 0.06}]
start: {founders: 336, founder_levels: 4, founder_energy: 10000}
organisms:
  learners:
    [bayes, genetic, analogy, rules, gradient, process, market, clan, regulation, ecology,
     greedy, still, random]
  reference: oracle
  food: {red: 1, blue: -0.5}
  full_size: 7
  mutation: 0
  merging: false
  prey_gap: 0
  arising: false
  genes: {divide_energy: 1000000}
  energy: {keep_cell: 0, cell_upkeep: 0, level_upkeep: 0, move: 0, store: 1000000}
log: {every: 5, latitude_bins: 1}
sweep:
  - name: forage
    steps: 100
    organisms.food.blue: 1
    organisms.reference.settings.beyond: 0.25
  - name: reversal
    steps: 600
    organisms.food.reversal: 100
  - name: cue
    steps: 600
    organisms.food.cue: 1
  - name: relay
    steps: 300
    organisms.lifespan: 10
    organisms.inherit: false
  - name: commons
    steps: 600
    organisms.food.blue: 1
    start.pens: true
    climate: [{name: garden, rule: B3456/S0123456, spores: 0.0005}]
    world.regrowth: 0.2
    organisms.reference.settings.leave: 55
