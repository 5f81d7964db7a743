"""A venomous role needs only a line of YAML and a short mechanism."""

from worlds import hexagon, stage

import alife


class Venom(alife.Mechanism):
    """A fang's bite leaves a dose, which drains energy as it wears off."""

    memory = {"dose": alife.State(split=True)}
    settings = {"strength": alife.Setting(4, low=0, high=100)}

    def apply(self, now):
        now.memory["dose"] += now.setting("strength") * now.bites.suffered(by="fang")
        now.charge(0.5 * now.memory["dose"])
        now.memory["dose"] *= 0.5

    def measure(self, now):
        return {"venomous": now.roles("fang") > 0, "dose": now.memory["dose"]}


def test_only_the_victim_of_a_fang_is_poisoned():
    tissues = {"roles": {"fang": {"like": "mouth", "thrust": 2}, "mouth": {"thrust": 2}}}
    organisms = {"tissues": tissues | {"wear": 0}, "learners": ["puppets:Marching", "still"]}
    world = stage(31, 12, [], {"mechanisms": Venom, "organisms": organisms})
    for row, role in ((2, "fang"), (8, "mouth")):
        world.place(hexagon(row, 3), 3, "Marching", genome=f"any cell -> {role}")
        world.place([(row, 5 + n) for n in range(9)], 2, "still")
    world.step()
    _, poisoned, _, bitten = world.agents
    measures, n_bites = world._simulation.measures(), 9 - poisoned.size
    assert n_bites > 0 and bitten.size == poisoned.size
    assert measures["venomous"].tolist() == [1, 0, 0, 0]
    assert measures["dose"].tolist() == [0, 2 * n_bites, 0, 0]
    assert bitten.energy - poisoned.energy == 2 * n_bites
