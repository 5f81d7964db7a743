description: One species on two lands, whose bridge sinks and rises again, or stays.
extends: eden
steps: 12000
seed: 5101
replicates: 10
world: {width: 180, height: 104, topology: cylinder}
climate: [{name: mild, rule: B3/S23, spores: 0.1, light: 0.2}]
geography:
  regions:
    - {name: sea, rock: true}
    - {name: west, circle: {longitude: -62, radius: 75}}
    - {name: east, circle: {longitude: 62, radius: 75}}
    - {name: bridge, circle: {radius: 46}}
start: {specimens: [grazer], founders: 200}
organisms: {arising: false}
events:
  - {name: sinking, at: 500, set: {geography.regions.bridge.rock: true}}
  - {name: rising, at: 8000, set: {geography.regions.bridge.rock: false}}
log: {every: 250, lives: false}
checkpoint: {every: 12000}
sweep:
  - {name: barrier}
  - {name: control, events: []}
