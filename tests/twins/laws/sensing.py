"""The phase `sense`, a ray and a cell at a time."""

from typing import NamedTuple

import numpy as np
from twins.lattice import HEADINGS, MIRRORED, RING
from twins.laws.biting import bite_chance
from twins.laws.food import is_blue, menu
from twins.laws.state import PLAIN, ROCK


class Ray(NamedTuple):
    origin: tuple
    path: list  # the cells that it reaches
    food: list  # each wild cell, with its distance
    met: object = None  # a creature, or ROCK
    distance: int = 0
    end: tuple | None = None


def takes_turn(world, creature):
    return creature.speed > 0 or not world.learners[creature.learner].needs_speed


def line_up(world):
    """Return those who take a turn, learner by learner and then oldest first."""
    takers = [each for each in world.living if takes_turn(world, each)]
    return sorted(takers, key=lambda each: each.learner)


def cast(world, creature, origin, heading):
    cell, heading, path, food = origin, world.heading_of(creature, origin, heading), [], []
    for distance in range(1, world.of_level("vision", creature) + 1):
        cell, crossed = world.walk(cell, heading)
        heading = MIRRORED[heading] if crossed else heading
        path += [cell] * (cell is not None)
        if met := world.obstacle(cell):
            world.events["far sight"] += distance > 56
            return Ray(origin, path, food, met, distance, cell)
        food += [(cell, distance)] * (cell in world.wild)
    return Ray(origin, path, food)


def cell_ahead(world, creature, heading, distance):
    (height, width), (south, east) = world.shape, RING[heading]
    rows = list(range(height))
    rows += [] if world.topology == "torus" else rows[::-1]
    row, column = creature.row + south * distance, creature.cells[0][1] + east * distance
    column += width // 2 * (world.topology == "sphere" and not 0 <= row < height)
    column = min(max(column, 0), width - 1) if world.topology == "plane" else column % width
    return rows[row % len(rows)], column


def of_food(world, rays, room):
    food = [each for ray in rays for each in ray.food]
    near = [cell for cell, distance in food if distance <= room]
    n_blue, (red, blue, cue) = sum(is_blue(world, cell) for cell in near), menu(world)
    return {
        "food": len(near),
        "food_beyond": len(food) - len(near),
        "red": len(near) - n_blue,
        "blue": n_blue,
        "cue": cue,
        "worth": (len(near) - n_blue) * red + n_blue * blue,
    }


def of_bodies(world, creature, rays, room):
    view = {"prey": 0, "prey_beyond": 0, "predator": 0, "fellows": []}
    for origin, _, _, other, distance, end in (ray for ray in rays if ray.met not in (None, ROCK)):
        name = "prey" if distance <= min(room + 1, creature.speed) else "prey_beyond"
        view[name] += bite_chance(world, creature, world.role[origin], other, world.role[end])
        if other.speed and bite_chance(world, other, other.tooth, creature, PLAIN):
            view["predator"] = max(view["predator"], 1 / distance)
        if other.learner == creature.learner and takes_turn(world, other):
            view["fellows"].append((distance, other.id))
    return view


def rays_of(world, creature, heading):
    rays = [cast(world, creature, cell, heading) for cell in creature.cells]
    return [ray for ray in rays if ray.met is not creature]


def look(world, creature, heading):
    rays = rays_of(world, creature, heading)
    stopped = [ray for ray in rays if ray.met]
    room = min([creature.speed, *(ray.distance - 1 for ray in stopped)])
    ground = world.grounds[cell_ahead(world, creature, heading, room)]
    return {
        **of_food(world, rays, room),
        **of_bodies(world, creature, rays, room),
        "room": room,
        "blocked": room == 0,
        "crowd": len(stopped) / len(rays) if rays else 0,
        "spores": len(creature.cells) * ground.spores,
        "light": ground.light,
        "effort": ground.move,
        "equatorward": RING[heading][0] * np.sign((world.shape[0] - 1) / 2 - creature.cells[0][0]),
    }


def sense(world, creature):
    """Return the features of each direction, and the id of the nearest fellow or None."""
    views = [look(world, creature, heading) for heading in HEADINGS]
    for direction, view in enumerate(views):
        flanks = [views[direction - 1], views[(direction + 1) % 6]]
        for name in ("prey", "predator", "crowd"):
            view[f"flank_{name}"] = sum(f[name] + f.get(f"{name}_beyond", 0) for f in flanks)
    _, nearest = min((each for view in views for each in view["fellows"]), default=(0, None))
    return views, nearest
