description: Worlds that have adapted to their temperatures, for `rescue` to go on from.
steps: 500
seed: 3201
replicates: 20
world: {width: 101, height: 50}
organisms: {mutation: 0.1, max_level: 3}
mechanisms: [thermal]
