description: A small eden and its neutral control, run long and with their past kept.
extends: eden
steps: 100000
seed: 4001
replicates: 5
world: {width: 151, height: 76}
log: {every: 500, lives: false}
checkpoint: {every: 2500, keep: true}
sweep:
  - {name: eden}
  - {name: neutral, organisms.tissues.neutral: true}
