# Single runs range from near 0 to near 1, so a narrow win needs many. The seeds and their number
# were fixed before any was run.
description: The three learners that come closest to greedy in the arena, against it on 300 seeds.
extends: arena
seed: 10001
replicates: 300
sweep:
  organisms.learners: [[process, greedy], [regulation, greedy], [ecology, greedy]]
