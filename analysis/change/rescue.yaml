description: Forty degrees of warming, at four speeds and not at all, with new variation and without.
start: {from: runs/rescue-settled}
steps: 1400
organisms: {arising: false}   # or an empty world would fill again
events:
  - {name: warming, at: 500, set: {mechanisms.thermal.settings.base: 50}}
# With a mutation_size of 0 the genes keep what variation they have, and levels still mutate.
sweep:
  - name: mutating
    events.warming.over: {from: 100, to: 800, n: 4, log: true}
  - name: frozen
    events.warming.over: {from: 100, to: 800, n: 4, log: true}
    organisms.mutation_size: 0
  - {name: mutating control, events: []}
  - {name: frozen control, events: [], organisms.mutation_size: 0}
