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
mechanisms: [{name: plague, settings: {outbreak: 0.002, recovery: 0.3}}]
sweep:
  mechanisms.plague.settings.contagion: [0.25, 0.5]
  mechanisms.plague.settings.cost: [10, 0]
  organisms.senses: [sick, false]
