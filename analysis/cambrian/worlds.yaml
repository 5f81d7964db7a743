# The long runs that the studies of cambrian share. None of these seeds was used in tuning.
extends: cambrian
name: cambrian-worlds
seed: 9001
replicates: 5
log: {every: 250}
checkpoint: {keep: true}
sweep:
  - {name: paid}
  - {name: unpaid, organisms.tissues.chain.energy: 0}
