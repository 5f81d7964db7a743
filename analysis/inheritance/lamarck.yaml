# Three rivals that differ only in how much of what they learn reaches their offspring.
description: Lamarckian against Darwinian inheritance, in steady worlds and reversing ones.
extends: living-trials.yaml
seed: 6001
replicates: 16
steps: 1200
world: {width: 90, height: 60}
start: {founders: 180}
organisms:
  learners:
    - {name: instinct.py:Instinct, label: darwin, inherit: 0}
    - {name: instinct.py:Instinct, label: half, inherit: 0.5}
    - {name: instinct.py:Instinct, label: lamarck, inherit: 1}
  lifespan: 20
  merging: false
  mutation_size: 0.15
sweep:
  - {name: steady, organisms.food.reversal: 0}
  - {name: every 400, organisms.food.reversal: 400}
  - {name: every 100, organisms.food.reversal: 100}
  - {name: every 20, organisms.food.reversal: 20}
  # The control: with nothing learned, the three are alike.
  - {name: no learning, organisms.food.reversal: 0, organisms.learning: false}
