"""Train Stable-Baselines3's PPO on the trial `cue`, and enter its policy on the report card.

pip install ".[studies]"
python -m analysis.learners.ppo
"""

from pathlib import Path

import numpy as np
import supersuit
import torch
from stable_baselines3 import PPO

import alife
from analysis.estimates import show

HERE = Path(__file__).parent
SEED, N_MOVES, N_SLOTS = 1, 1_500_000, 120
UNIT = 4  # of the features, to keep them near 1


def train(n_moves: int) -> PPO:
    """Train PPO beside the two yardsticks alone, so that a third of all are its agents."""
    garden = alife.load_scenario("trials", {"organisms.learners": ["greedy"], "seed": SEED})
    env = alife.parallel_env(garden, "greedy", variant="cue", slots=N_SLOTS)
    env.reset(seed=SEED)  # which the seeds of the later episodes follow from
    env = supersuit.observation_lambda_v0(env, lambda seen, _: seen / UNIT)
    vector = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.flatten_v0(env))
    vector = supersuit.concat_vec_envs_v1(vector, 1, num_cpus=0, base_class="stable_baselines3")
    torch.manual_seed(SEED)  # PPO's own `seed` calls a method that SuperSuit lacks
    np.random.seed(SEED)
    # A move is paid for at once, so later rewards are only noise.
    keys = {"gamma": 0, "n_steps": 50, "batch_size": 500, "n_epochs": 4, "learning_rate": 1e-3}
    return PPO("MlpPolicy", vector, device="cpu", **keys).learn(n_moves)


def main(n_moves: int = N_MOVES) -> None:
    torch.set_num_threads(1)
    policy = train(n_moves).policy
    layers = [*policy.mlp_extractor.policy_net[::2], policy.action_net]
    arrays = [each.detach().numpy() for layer in layers for each in (layer.weight, layer.bias)]
    arrays[0] = arrays[0] / UNIT
    np.savez_compressed(HERE / "ppo.npz", *arrays)
    keys = {"name": "ppo", "organisms.learners+": f"{HERE / 'trained.py'}:PPO"}
    keys |= {"sweep": False, "steps": 600, "organisms.food.cue": 1, "start.founders": 384}
    card = alife.compare(alife.run(alife.load_scenario("trials", keys)))
    show("The trial `cue`", card[["learner", "score", "score_low", "score_high"]], 2)


if __name__ == "__main__":
    main()
