# A common garden: all have one level and one body, and nobody divides, merges, hunts or starves.
# So a learner's reward tells only how well it chooses.
# Enter your own with: --set organisms.learners+=my_learner.py:MyLearner
description: Five trials that tell the learners apart, scored from 0 for random to 1 for an oracle.
seed: 1001
replicates: 20
world: {width: 225, height: 100, topology: torus}
climate: [{name: garden, rule: B3/S23, spores: 0.06}]
start: {founders: 360, founder_levels: 4, founder_energy: 10000}
organisms:
  learners:
    [bayes, genetic, analogy, rules, gradient, process, market, clan, regulation, ecology,
     greedy, drift, still, random]
  reference: oracle
  # One setting of each for all five trials, found by a search on the seeds 1 to 56.
  settings:
    bayes: {noise: 0.6, daring: 0.2, drift: 0.045}
    genetic: {variation: 0.26, generation: 2}
    analogy: {softness: 0.25, curiosity: 0.3, span: 12, reach: 7}
    rules: {doubt: 0.8, curiosity: 0.2, span: 5}
    gradient: {rate: 0.045, curiosity: 0.2, settling: 10000, span: 200, inner_rate: 30}
    process: {change: 0.2, foresight: 0.13, drift: 0.00001, unlikely: 0.4}
    market: {variation: 0.15, forgetting: 0.13, caution: 0.04, generation: 1}
    clan: {softness: 1.2, curiosity: 0.2, span: 5, reach: 6}
    regulation: {doubt: 2, leeway: 0.02, foresight: 0.3, span: 20, law_span: 50}
    ecology:
      {care: 1.7, rate: 0.03, foresight: 0.15, curiosity: 0.03, span: 400, famine: 0.1}
  food: {red: 1, blue: -0.5}
  full_size: 7
  mutation: 0
  merging: false
  prey_gap: 0
  arising: false
  genes: {divide_energy: 1000000}
  energy: {keep_cell: 0, cell_upkeep: 0, level_upkeep: 0, move: 0, store: 1000000}
log: {every: 5, latitude_bins: 1}
checkpoint: {every: 1000}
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
