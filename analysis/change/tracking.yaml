description: Seasons, in worlds where all levels have one learner. With no tilt, it is the control.
steps: 1400
seed: 3301
replicates: 10
world: {width: 121, height: 60}
seasons: {period: 200, tilt: 20}
organisms: {max_level: 4}
log: {organisms: true}
sweep:
  - {name: random, organisms.learners: random}
  - {name: greedy, organisms.learners: greedy}
  - {name: process, organisms.learners: process}
  - {name: no seasons, organisms.learners: greedy, seasons.tilt: 0}
