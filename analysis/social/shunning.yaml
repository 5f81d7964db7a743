extends: meadow.yaml
description: A fixed number of grazers with a plague, which they can sense or cannot.
steps: 1500
seed: 6101
replicates: 10
start: {founders: 250, founder_energy: 100000}
organisms:
  speed: 3
  vision: 4
  full_size: 7
  mutation: 0
  genes: {divide_energy: 1000000}
  energy: {store: 1000000}
events: []
mechanisms:
  - {name: plague, settings: {outbreak: 0.002, contagion: 0.5, recovery: 0.3, cost: 10}}
sweep:
  - {name: sensed, organisms.senses: sick}
  - {name: unsensed}
  - {name: harmless, organisms.senses: sick, mechanisms.plague.settings.cost: 0}
