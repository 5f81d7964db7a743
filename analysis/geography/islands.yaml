description: The islands, and a control in which nothing can cross the sea.
extends: islands
steps: 8000
seed: 5001
replicates: 8
log: {every: 500, lives: false}
checkpoint: {every: 8000}
sweep:
  - {name: open}
  - {name: walled, geography.regions.sea.rock: true}
