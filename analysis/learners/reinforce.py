"""Train a linear policy by REINFORCE for one episode of `relay`, and score it in all five trials.

python -m analysis.learners.reinforce
"""

from pathlib import Path

import numpy as np

import alife
from analysis.estimates import show

HERE = Path(__file__).parent
RATE = 0.002


def train() -> dict[str, float]:
    """Return a weight for each feature. The agents borrow the bodies of `greedy`."""
    env = alife.parallel_env("trials", learner="greedy", variant="relay")
    weights, rng = np.zeros(len(env.features)), np.random.default_rng(0)
    observations, infos = env.reset(seed=1)
    while agents := env.agents:
        seen = np.array([observations[agent] for agent in agents])  # [agent, direction, feature]
        odds = np.exp(seen @ weights)
        chances = odds / odds.sum(axis=1, keepdims=True)
        directions = [rng.choice(6, p=each) for each in chances]
        ways = zip(agents, directions, strict=True)
        actions = {agent: (way, infos[agent]["speed"]) for agent, way in ways}
        observations, rewards, _, _, infos = env.step(actions)
        paid = np.array([rewards[agent] for agent in agents])
        unusual = seen[range(len(agents)), directions] - np.einsum("ad,adf->af", chances, seen)
        weights += RATE * (paid - paid.mean()) @ unusual
    return dict(zip(env.features, weights, strict=True))


def main() -> None:
    entry = {"name": f"{HERE / 'trained.py'}:Linear", "settings": train()}
    keys = {"name": "reinforce", "organisms.learners": [entry], "replicates": 6}
    card = alife.compare(alife.run(alife.load_scenario("trials", keys)), learner="Linear")
    show("Scores", card.set_index("variant")[["score", "score_low", "score_high"]], 2)


if __name__ == "__main__":
    main()
