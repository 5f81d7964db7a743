description: The Earth, and a control with the same coasts and one climate on all its land.
extends: terra
steps: 8000
seed: 5201
replicates: 6
climate:  # the regions overrule these bands, which only say where the logs count
  - {name: far north, share: 0.25}
  - {name: north, share: 0.12}
  - {name: tropical, share: 0.26}
  - {name: south, share: 0.37}
log: {every: 500, lives: false}
checkpoint: {every: 8000}
sweep:
  - {name: terra}
  - name: uniform
    geography.regions:
      tropics: &mild {rule: B3/S23, spores: 0.1, light: 0.7, move: 1}
      steppe: *mild
      desert: *mild
      boreal: *mild
      tundra: *mild
      ice: *mild
