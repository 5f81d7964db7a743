extends: meadow.yaml
description: Gifts to those that touch, and a control in which the takers are shuffled.
steps: 3000
seed: 6201
replicates: 6
organisms: {learners: greedy}
mechanisms: [{name: gifts, settings: {give: 1, cost: 0.05}}]  # odds of 1 are half a gift
sweep:
  mechanisms.gifts.settings.shuffle: [0, 1]
  mechanisms.gifts.settings.benefit: [1, 2, 4, 6, 8]
