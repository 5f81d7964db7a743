"""The PettingZoo environment."""

import copy
import pickle
import sys

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

import alife

SMALL = {
    "steps": 40,
    "world": {"width": 61, "height": 30},
    "start": {"founders": 24, "founder_levels": [2, 3, 4]},
    "organisms": {"learners": ["greedy", "random"], "mutation": 0.3, "maturity": 3},
}


class Watcher(alife.Learner):
    also_sees = ["red", "blue", "cue"]

    def act(self, turn):
        return 0, np.minimum(turn.speed, 1)

    def learn(self, turn, outcome):
        Watcher.turn, Watcher.outcome = turn, outcome


def env_of(keys=None, learner="greedy", **options):
    return alife.parallel_env(alife.load_scenario(SMALL, keys), learner=learner, **options)


@pytest.mark.filterwarnings("ignore:.*possible_agents", "ignore:No agents present")
@pytest.mark.filterwarnings("error:.*agent was", "error:Agent was given")
@pytest.mark.parametrize("keys", [{}, {"organisms": {"food": {"cue": 1}, "lifespan": 7}}])
def test_pettingzoos_own_tests(keys):
    parallel_api_test(env_of(keys), num_cycles=60)
    parallel_seed_test(lambda: env_of(keys))


def moves_of(simulation):
    return simulation.learners.turns.moves[: simulation.state.n_turns]


def test_agents_see_and_earn_as_a_users_learner_does_even_with_speed_0():
    keys = {"start.founder_levels": [1, 1, 2, 3], "organisms.food": {"cue": 2}, "steps": 12}
    env = env_of(keys | {"organisms.learners": ["still", "random"]}, "still")
    watcher = {"name": Watcher, "label": "still"}
    world = alife.World(
        alife.load_scenario(SMALL, keys | {"organisms.learners": [watcher, "random"]})
    )
    observations, infos = env.reset()
    assert {each["speed"] > 0 for each in infos.values()} == {False, True}
    while agents := env.agents:
        world.step()
        assert agents == [f"organism_{each}" for each in Watcher.turn.id]
        assert np.array_equal([observations[a] for a in agents], Watcher.turn.observations)
        observations, rewards, *_ = env.step(dict.fromkeys(agents, (0, 1)))
        assert [rewards[agent] for agent in agents] == Watcher.outcome.reward.tolist()
    assert world.steps == 12


def test_an_invader_at_the_end_of_a_step_takes_away_no_reward():
    invader = {"at": 1, "before_log": True, "place": {"learner": {"name": "still", "label": "new"}}}
    earned = []
    for env in (env_of(), env_of({"events": [invader]})):
        _, infos = env.reset()
        earned.append(env.step({agent: infos[agent]["suggestion"] for agent in env.agents})[1])
    assert earned[0] == earned[1] and any(earned[0].values())


def test_greedys_choices_reproduce_greedys_run():
    """They are noted in a plain run, and played in a world whose own learner chooses otherwise."""
    world, choices, rewards = alife.World(alife.load_scenario(SMALL), rng=5), [], []
    simulation = world._simulation
    for _ in range(40):
        simulation.advance(pause_after="live")
        mine = simulation.population.organisms[simulation.population.organisms["learner"] == 0]
        made = {m.slot: (m.direction, m.distance) for m in moves_of(simulation)}
        choices.append({f"organism_{o.id}": made.get(o.slot, (0, 0)) for o in mine})
        rewards.append({f"organism_{o.id}": simulation.state.rewards[o.slot] for o in mine})
        simulation.advance()

    idle = {"name": "greedy", "settings": {"prey": 0, "beyond": 0, "fear": 0}}
    env = env_of({"organisms.learners": [idle, "random"]})
    _, infos = env.reset(seed=5)
    n_died = n_differing = 0
    for actions, expected in zip(choices, rewards, strict=True):
        n_differing += sum(infos[agent]["suggestion"] != actions[agent] for agent in actions)
        _, paid, ended, cut_short, infos = env.step(actions)
        assert {agent: paid[agent] for agent in actions} == expected
        n_died += sum(ended.values())
    assert n_died > 5 and n_differing > 50 and len(set().union(*choices)) > 30
    assert not env.agents and any(cut_short.values())
    assert np.array_equal(env.state() > 0, world.cells)
    assert np.array_equal(env.state() > 2, world.owners >= 0)


def test_the_suggestions_are_the_labels_own_run():
    keys = {"organisms.learners": "ladder", "start.founders": 0, "steps": 90}
    env, world = env_of(keys, "bayes"), alife.World(alife.load_scenario(SMALL, keys))
    observations, infos = env.reset()
    while env.agents:
        assert all(seen in env.observation_space(a) for a, seen in observations.items())
        observations, *_, infos = env.step({a: infos[a]["suggestion"] for a in env.agents})
    world.run(90)
    assert np.array_equal(env.state() > 2, world.owners >= 0)
    assert env.state() in env.state_space


@pytest.mark.parametrize(
    "action", [(6, 1), (0, -1), (0, 10), (0.5, 1), 3, "up", None, (1, 2, 3), [[1], 2]]
)
def test_a_bad_action_is_named_and_changes_nothing(action):
    env = env_of()
    env.reset()
    good, before = dict.fromkeys(env.agents, (0, 9)), env.state()
    with pytest.raises(alife.InputError, match=f'"{env.agents[1]}".*a direction from 0 to 5'):
        env.step(good | {env.agents[1]: action})
    assert np.array_equal(env.state(), before)
    env.step(good)


def test_other_mistakes():
    env = env_of({"steps": 1})
    with pytest.raises(alife.AlifeError, match="Call `reset` first"):
        env.step({})
    env.reset()
    good = dict.fromkeys(env.agents, (0, 0))
    for actions, message in (
        ({}, "has no action"),
        (good | {"x": 1}, "not a living"),
        ([], "dict"),
    ):
        with pytest.raises(alife.InputError, match=message):
            env.step(actions)
    env.step(good)
    with pytest.raises(alife.AlifeError, match="episode is over"):
        env.step({})
    with pytest.raises(alife.InputError, match=r'label "gredy".*greedy'):
        env_of(learner="gredy")
    with pytest.raises(alife.InputError, match="`variant` to one: forage; reversal"):
        alife.parallel_env("trials", "greedy")
    with pytest.raises(alife.AlifeError, match="no organism had the label"):
        env_of({"start.founders": 0, "organisms.arising": False}).reset()


def test_episodes_follow_the_seeds_of_replicates():
    env, other = env_of({"seed": 7}), env_of()
    for seed in (7, 8):
        env.reset()
        other.reset(seed=seed)
        assert np.array_equal(env.state(), other.state())


def test_it_renders_the_map():
    env = env_of(render_mode="rgb_array")
    env.reset()
    before = env.render()
    env.step(dict.fromkeys(env.agents, (1, 1)))
    assert (before.dtype, before.shape[1:]) == (np.uint8, (600, 3))
    assert not np.array_equal(env.render(), before)


def test_a_missing_extra_gets_the_fix(monkeypatch):
    monkeypatch.delitem(sys.modules, "alife.world.rl.environment", raising=False)
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(alife.AlifeError, match=r"pip install .\.\[rl\]."):
        env_of()


def play(env, n_steps):
    """Moves that depend only on the agent, and all that comes back."""
    told = []
    while env.agents and len(told) < n_steps:
        seen, *rest = env.step({agent: (int(agent[9:]) % 6, 2) for agent in env.agents})
        told.append(({agent: each.tolist() for agent, each in seen.items()}, rest))
    return told, env.state().tolist()


@pytest.mark.parametrize(
    "copy_of", [copy.deepcopy, copy.copy, lambda env: pickle.loads(pickle.dumps(env))]
)
@pytest.mark.parametrize("n_before", [0, 3, 10, 17, 24])
def test_a_copy_is_independent_and_has_the_same_future(copy_of, n_before):
    keys = {"steps": 24, "organisms.learners": ["greedy", "bayes"], "mechanisms": "plague"}
    keys["events"] = [{"at": 2, "over": 12, "set": {"climate.equator.light": 0.2}}]
    env = env_of(keys)
    env.reset(seed=3)
    play(env, n_before)
    twin, idle = copy_of(copy_of(env)), copy_of(env)
    future = play(env, 99)
    assert play(twin, 99) == future
    if n_before < 24:
        while idle.agents:
            idle.step(dict.fromkeys(idle.agents, (0, 0)))
        assert idle.state().tolist() != future[1]
    env.reset()
    twin.reset()
    assert play(copy_of(twin), 2) == play(env, 2)


def test_a_copy_before_the_first_episode_and_of_an_invader():
    event = {"at": 13, "place": {"n": 4, "level": 2, "learner": "still"}}
    env = copy.deepcopy(env_of({"events": [event]}, "still"))
    env.reset()
    play(env, 2)
    assert play(copy.deepcopy(env), 9) == play(env, 9)


def furthest_suggestion(env):
    space, furthest = env.action_space(), 0
    _, infos = env.reset()
    while env.agents:
        actions = {agent: infos[agent]["suggestion"] for agent in env.agents}
        assert all(np.array(action) in space for action in actions.values())
        furthest = max(furthest, *(distance for _, distance in actions.values()))
        *_, infos = env.step(actions)
    assert env.action_space() is space
    return furthest


SLOW = {"steps": 14, "organisms.speed": 1, "organisms.max_level": 4}
RAMP = {"at": 2, "over": 6, "set": {"organisms.speed.3": 4}}


@pytest.mark.parametrize(
    ("events", "top"),
    [
        ([{"at": 2, "set": {"organisms.speed": 4}}, {"at": 9, "set": {"organisms.speed": 2}}], 4),
        ([RAMP], 4),
        ([{"at": 2, "set": {"organisms.speed.9": 4}}], 1),  # a level that nobody can reach
        ([{"at": 14, "set": {"organisms.speed": 4}}], 1),
    ],
)
def test_the_action_space_holds_every_speed_to_come(events, top):
    env = env_of(SLOW | {"events": events}, "random")
    assert env.action_space().nvec[1] - 1 == top == furthest_suggestion(env)


def test_a_branch_allows_for_its_trunks_ramp(tmp_path):
    trunk = alife.World(alife.load_scenario(SMALL, SLOW | {"events": [RAMP]}))
    trunk.run(3)
    trunk.save(tmp_path / "trunk.npz")
    env = alife.parallel_env({"start": {"from": tmp_path / "trunk.npz"}}, "random")
    assert env.action_space().nvec[1] - 1 == 4 == furthest_suggestion(env)
