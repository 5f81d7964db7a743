# A chain of six. In the control the sixth conversion gives as much as all six do in the other.
extends: cambrian
name: cambrian-stones
seed: 9101
replicates: 5
log: {every: 250}
organisms: {tissues: {chain: {length: 6}}}
sweep:
  - {name: every step pays}
  - {name: only the sixth pays, organisms.tissues.chain: {unpaid: 5, energy: 1.374}}
