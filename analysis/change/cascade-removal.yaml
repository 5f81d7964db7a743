description: The top of a settled chain of four is taken away, and kept from evolving again.
start: {from: runs/cascade, variant: "organisms.max_level=4, organisms.prey_gap=1"}
steps: 1400
events:
  - {name: removal, at: 850, kill: {level: 4}}
  - {at: 850, set: {organisms.max_level: 3}}
sweep:
  - {name: control, events: []}
  - {name: removal}
