steps: 2000
replicates: 12
world: {width: 101, height: 50}
events:
  - {name: dusk, at: 1000, over: 300, set: {climate.equator.light: 0}}
sweep:
  - {name: control, events: []}
  - {name: dimmed}
