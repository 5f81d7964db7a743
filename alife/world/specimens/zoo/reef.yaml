format: 1
name: reef
note: 'Organism 505231, a Gozisa, of eden with seed 1, at step 6000. To find it again: alife run eden
  && alife export runs/eden specimen --species Gozisa --out reef.yaml'
body: |
  .  S4 L
  S4 .  S4
  .  o  S4
  .  S4 S4
level: 2
genome: |
  where 1-2 or 4-5 would touch -> grow
  where 5 would touch -> grow
  where 5 would touch -> grow
  any cell with 4 own neighbours, beside shell -> plain
  muscle, not beside muscle -> leaf
  any cell with 2-6 own neighbours, beside plain -> shell 4
  any cell with 2 or 4-6 own neighbours, beside plain -> shell 4
  plain with 1-5 own neighbours -> leaf
learner: genetic
genes: {willingness: 0.06328276, divide_energy: 2.909822, variation: 0.18980022, forgetting: 
    0.06892251, marker: 0.96148264}
memory:
  policies: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 
    0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
  fitness: 0 0 0 0 0 0
  usual_view: 0 0 0 0 0 0 0 0 0 0 0 0 0
  usual_reward: '0'
  n_moves: '0'
