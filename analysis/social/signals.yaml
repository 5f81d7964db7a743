extends: meadow.yaml
description: Short-sighted grazers that can leave a scent, where food is even or in patches.
steps: 4000
seed: 6301
replicates: 8
organisms: {senses: scent}
mechanisms: [{name: scent, settings: {mark: 1, cost: 0.002}}]  # odds of 1 are half a mark
sweep:
  - {name: even heard}
  - {name: even unheard, mechanisms.scent.settings.strength: 0}
  - &patchy
    name: patchy heard
    climate.meadow.spores: 0.004
    geography.regions:
      - {name: west, spores: 0.12, circle: {latitude: 40, longitude: -110, radius: 30}}
      - {name: middle, spores: 0.12, circle: {latitude: -40, longitude: 0, radius: 30}}
      - {name: east, spores: 0.12, circle: {latitude: 30, longitude: 110, radius: 30}}
  - {<<: *patchy, name: patchy unheard, mechanisms.scent.settings.strength: 0}
  # What a true signal would be worth: all mark where they see food, and that cannot change.
  - <<: *patchy
    name: patchy imposed
    organisms.mutation: 0
    mechanisms.scent.settings: {mark: 0.02, mark_food: 1000000}
