"""The environment with a fixed set of agents, and with mechanisms' senses and actions."""

import numpy as np
import pytest
import supersuit
from folders import tiny
from pettingzoo.test import parallel_api_test

import alife

SCENT = {"mechanisms": ["scent"], "organisms": {"learners": "bayes", "senses": "scent"}}


def suggested(env, infos):
    return {agent: infos[agent].get("suggestion", (0, 0)) for agent in env.agents}


@pytest.mark.parametrize("slots", [3, 200])
def test_slots_fill_and_empty_and_those_beyond_keep_their_learner(slots):
    scenario = tiny({"steps": 60})
    env, world = alife.parallel_env(scenario, slots=slots), alife.World(scenario)
    (_, infos), n_ended = env.reset(), 0
    while env.agents:
        assert env.agents == env.possible_agents
        before = {slot: info["organism"] for slot, info in infos.items()}
        seen, rewards, ended, truncated, infos = env.step(suggested(env, infos))
        for slot, organism in before.items():
            if organism is None:
                assert rewards[slot] == 0
            elif infos[slot]["organism"] != organism:
                assert infos[slot]["organism"] is None and not seen[slot].any()
                n_ended += 1
        assert not any(ended.values())
    world.run(60)
    assert all(truncated.values()) and n_ended
    assert np.array_equal(env.state() == 4, world.owners >= 0)
    held = {info["organism"] for info in infos.values()} - {None}
    assert held <= set(world.agents.get("unique_id"))
    assert slots == 3 or len(held) == len(world.agents)


def test_pettingzoos_own_test():
    parallel_api_test(alife.parallel_env(tiny(), slots=8), num_cycles=40)


def test_it_runs_through_supersuits_vector_wrappers():
    env = alife.parallel_env(tiny(SCENT), slots=5, actions=["mark"])
    vector = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.flatten_v0(env))
    vector = supersuit.concat_vec_envs_v1(vector, 2, num_cpus=0, base_class="gymnasium")
    seen, _ = vector.reset(seed=1)
    assert seen.shape == (10, 6 * 14) and not np.array_equal(seen[:5], seen[5:])
    ends, earned = [], 0
    for step in range(1, 61):
        seen, rewards, _, truncated, _ = vector.step(np.tile([0, 1, 10], (10, 1)))
        ends, earned = ends + [step] * bool(truncated.all()), earned + abs(rewards).sum()
    assert ends == [25, 50] and earned and seen[:, 13].any()


def worlds_played(env, seed, n_copies=3, n_episodes=3):
    """Return the first observations of each episode that a vector of copies plays."""
    vector = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.flatten_v0(env))
    vector = supersuit.concat_vec_envs_v1(vector, n_copies, base_class="gymnasium")
    (seen, _), starts = vector.reset(seed=seed), []
    for _ in range(n_episodes):
        starts += [part.tobytes() for part in np.split(seen, n_copies)]
        for _ in range(env.scenario.steps):
            seen, *_ = vector.step(np.zeros((vector.num_envs, 2), int))
    return starts


@pytest.mark.parametrize("seed", [None, 0, 12])
@pytest.mark.parametrize("is_tried_first", [False, True])
def test_vectorised_copies_never_play_one_world_twice(seed, is_tried_first):
    env = alife.parallel_env(tiny({"steps": 3, "events": []}), slots=6)
    if is_tried_first:
        env.reset()
    assert len(set(worlds_played(env, seed))) == 9


def test_one_seed_settles_all_the_episodes_of_a_vector():
    env = alife.parallel_env(tiny({"steps": 3, "events": []}), slots=6)
    assert worlds_played(env, 4) == worlds_played(env, 4)


def test_frames_are_skipped_by_draws_that_the_seed_settles():
    env = alife.parallel_env(tiny(), slots=4)
    skipping = supersuit.frame_skip_v0(env, (1, 4))

    def steps_seen(seed):
        skipping.reset(seed=seed)
        while skipping.agents:
            skipping.step(dict.fromkeys(skipping.agents, (0, 1)))
            yield env._inner._world.step

    assert list(steps_seen(2)) == list(steps_seen(2)) != list(steps_seen(3))


@pytest.mark.parametrize("tenths", [0, 7])
def test_a_policy_chooses_an_action(tenths):
    env = alife.parallel_env(tiny(SCENT), actions="mark")
    _, infos = env.reset()
    assert env.features[-1] == "scent" and infos[env.agents[0]]["suggestion"][2] == 1
    n_cells = (env.state() == 4).sum()
    with pytest.raises(alife.InputError, match="Then comes mark"):
        env.step(dict.fromkeys(env.agents, (0, 0)))
    env.step(dict.fromkeys(env.agents, (0, 0, tenths)))
    left = env._world.mechanisms[0].fields["scent"].sum()
    assert left == pytest.approx(0.9 * 2 * n_cells * tenths / 10, rel=0.3)


@pytest.mark.parametrize("keys", [{"slots": 0}, {"slots": 2.5}, {"actions": ["mark"]}])
def test_refusals(keys):
    with pytest.raises(alife.InputError, match=next(iter(keys))[:5]):
        alife.parallel_env(tiny(), **keys)


def test_those_with_no_slot_keep_amounts_that_tenths_would_round_away():
    scenario = tiny({"mechanisms": [{"name": "scent", "settings": {"mark": 0.04}}]})
    env, world = alife.parallel_env(scenario, slots=1, actions=["mark"]), alife.World(scenario)
    env.reset()
    with pytest.raises(alife.InputError, match='"slot_0" was given'):
        env.step({"slot_0": (9, 0, 0)})
    n_organisms = len(world.agents)
    env.step({"slot_0": (0, 0, 0)}), world.step()
    laid = env._inner._world.mechanisms[0].fields["scent"].sum()
    assert laid / world.field("scent").sum() == pytest.approx(1 - 1 / n_organisms, rel=0.2)
