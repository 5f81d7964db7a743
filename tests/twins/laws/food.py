"""The two kinds of wild cell, and what each is worth."""

from twins import chance


def is_drawn(world, cell, key, share):
    return chance.is_spore(key, world.shape[1], *cell, share)


def is_blue(world, cell):
    food = world.config.food
    return bool(food) and is_drawn(world, cell, world.key("soil", 0), food.blue_share)


def menu(world):
    """Return the worth of a red cell and of a blue one in this step, and the cue."""
    food, unit = world.config.food, world.prices.food
    if not food:
        return unit, unit, 0
    cue = world.key("cue", (world.now - 1) // food.cue) % 2 if food.cue else 0
    n_reversals = (world.now - 1) // food.reversal if food.reversal else 0
    red, blue = (food.blue, food.red) if (n_reversals + cue) % 2 else (food.red, food.blue)
    return unit * red, unit * blue, cue
