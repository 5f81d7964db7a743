description: Master evolves in the world of each trial.
extends: living-trials.yaml
seed: 4001
replicates: 10
steps: 2000
organisms: {learners: master}
sweep:
  - {name: forage, organisms.food.blue: 1}
  - {name: reversal, organisms.food.reversal: 100}
  - {name: cue, organisms.food.cue: 1}
  - {name: relay, organisms.lifespan: 10, organisms.inherit: false}
  - name: commons
    organisms.food.blue: 1
    climate: [{name: garden, rule: B3456/S0123456, spores: 0.0005}]
    world.regrowth: 0.2
