"""Count a world at each logged step, from within its compiled loop.

The counts of one step are a sample. Many samples gather here, so that the tables can be made of
them all at once.
"""

import numpy as np

from alife.automaton.board import get_bits, row_start
from alife.automaton.engine import Automaton
from alife.automaton.geometry import locate
from alife.jit.compiled import count_bits, inlined, kernel, lowest_bit, u32, u64
from alife.jit.structs import Struct, array, constant, counter, link, record_type
from alife.laws.meals import FREE, MEAL, Meals
from alife.organisms.body.cells import cells_of, n_own_neighbours
from alife.organisms.field import CellField
from alife.organisms.ledger import BOOKS, TALLY, Ledger
from alife.organisms.population import Population
from alife.terms import BY_BITING, N_LEVELS, Array, Record

# An organism counts where its mean row is, and each of its cells where that cell is.
COUNT = record_type(*((name, "i4") for name in ("organisms", "body_cells", "live_cells")))
# An organism at a logged step. `sample` is that step's place among those that are held.
MEMBER = record_type(
    ("diet", "f8", BY_BITING),  # the energy gained since the logged step before
    *((name, "i4") for name in ("sample", "account", "species")),
    *((name, "i2") for name in ("band", "learner", "body_rule", "own_neighbours")),
    *((name, "i1") for name in ("level", "mind_level", "n_cells")),
)
MEMBERS_AT_ONCE, BYTES_AT_ONCE, MAX_SAMPLES = 16_000, 2**20, 250


class Census(Struct):
    """A census holds the counts of a world at recent logged steps, until they become log rows.

    The counts of one step are a sample. The recorder empties the census from time to time.
    """

    automaton: Automaton = link()
    field: CellField = link()
    population: Population = link()
    ledger: Ledger = link()
    meals: Meals = link()
    every: int = constant(int)
    n_cell_types: int = constant(int)
    last_step: int = counter()  # the last step that has been counted
    is_due: int = counter()
    n: int = counter()  # how many samples are held. Each of the next arrays has a row for each.
    steps: Array = array(np.int64)
    by_row: Array = array(COUNT, 2)
    by_account: Array = array(COUNT, 2)  # a cell counts in the first account of its patch
    by_level: Array = array(COUNT, 3)  # [sample, band, level - 1]
    by_learner: Array = array(COUNT, 3)  # [sample, band, learner]
    by_type: Array = array(np.int32, 3)  # [sample, band, cell type]
    energy: Array = array(np.float64, 2)  # [sample, account]
    books: Array = array(BOOKS, 2)
    rewards: Array = array(TALLY, 3)
    meal_ends: Array = array(np.int64)
    n_members: int = counter()
    members: Array = array(MEMBER)
    genes: Array = array(np.float32, 2)  # [member, gene]
    n_meals: int = counter()
    eaten: Array = array(MEAL)

    def clear(self) -> None:
        """Empty the census of the counts that it has taken for a run's log.

        Its arrays are replaced by new ones, sized for the world's present organisms and genes.
        """
        books, rewards, height = self.ledger.books, self.ledger.by_band, self.field.grid.height
        n = min(max(BYTES_AT_ONCE // (books.nbytes + height * COUNT.itemsize), 1), MAX_SAMPLES)
        n_members = max(MEMBERS_AT_ONCE * bool(self.field.occupant.size), self.population.n)
        self.n = self.n_members = self.n_meals = 0
        self.steps, self.meal_ends = np.zeros((2, n), np.int64)
        self.by_row = np.zeros((n, height), COUNT)
        self.by_account = np.zeros((n, len(books)), COUNT)
        self.by_level = np.zeros((n, len(rewards), N_LEVELS), COUNT)
        self.by_learner = np.zeros((n, *rewards.shape), COUNT)
        self.by_type = np.zeros((n, len(rewards), self.n_cell_types), np.int32)
        self.energy, self.books = np.zeros((n, len(books))), np.empty((n, len(books)), BOOKS)
        self.rewards = np.empty((n, *rewards.shape), TALLY)
        self.members = np.empty(n_members, MEMBER)
        self.genes = np.empty((n_members, len(self.population.gene_list)), np.float32)
        self.eaten = np.empty(n_members + self.meals.n_pairs, MEAL)


@kernel
def note_if_due(census: Census) -> None:
    """Set `census.is_due` if the world's present step is to be logged and is not yet counted."""
    step = census.automaton.clock.step
    census.is_due = step % census.every == 0 and step > census.last_step


@inlined
def _count_live_cells(census: Census, sample: int) -> None:
    field = census.field
    grid = census.field.grid
    board = census.automaton.boards[census.automaton.current]
    for row in range(grid.height):
        for column in range(0, grid.width, 64):
            live = get_bits(board, row_start(grid, row), column + 1, min(64, grid.width - column))
            census.by_row[sample, row].live_cells += count_bits(live)
            while live and field.conditions.size:
                account = field.conditions[
                    row * grid.width + column + lowest_bit(live)
                ].first_account
                census.by_account[sample, account].live_cells += 1
                live &= live - u64(1)


@inlined
def _copy_totals(census: Census, sample: int) -> None:
    """Copy a world's running totals into the census's counts for one logged step.

    They are the totals of births, deaths, energy and rewards, and the table of who has eaten whom.
    """
    books, rewards = census.ledger.strip_books[0], census.ledger.strip_by_band[0]
    for account in range(books.size):
        census.books[sample, account] = books[account]
    for band in range(rewards.shape[0]):
        for learner in range(rewards.shape[1]):
            census.rewards[sample, band, learner] = rewards[band, learner]
    for meal in census.meals.table:
        if meal.eater != FREE:
            census.eaten[census.n_meals] = meal
            census.n_meals += 1
    census.meal_ends[sample] = census.n_meals


@kernel
def begin_sample(census: Census) -> bool:
    """Begin the census's counts for a logged step, with the live cells and the running totals.

    The totals are those of births, deaths, energy and rewards. The field's live cells must already
    be packed into the automaton's bits. If the census is full, do nothing and return True, which
    asks for it to be emptied.
    """
    if (
        census.n == census.steps.size
        or census.n_members + census.population.n > census.members.size
        or census.n_meals + census.meals.n_pairs > census.eaten.size
    ):
        return True
    census.steps[census.n] = census.last_step = census.automaton.clock.step
    _count_live_cells(census, census.n)
    _copy_totals(census, census.n)
    census.n += 1
    return False


@inlined
def _count_body(census: Census, sample: int, organism: Record) -> None:
    """Add one organism and its cells to the census's counts for a logged step."""
    field, level, learner = census.field, u32(organism.level - 1), u32(organism.learner)
    census.by_row[sample, u32(organism.row)].organisms += 1
    census.by_account[sample, u32(organism.account)].organisms += 1
    census.by_level[sample, u32(organism.band), level].organisms += 1
    census.by_learner[sample, u32(organism.band), learner].organisms += 1
    census.energy[sample, u32(organism.account)] += organism.energy
    for cell in cells_of(organism):
        row = u64(locate(field.grid, cell)[0])
        band = u32(field.band[row])
        census.by_row[sample, row].body_cells += 1
        census.by_level[sample, band, level].body_cells += 1
        census.by_learner[sample, band, learner].body_cells += 1
        census.by_type[sample, band, field.cell_types[u32(cell)]] += 1
        if field.conditions.size:
            census.by_account[sample, field.conditions[u32(cell)].first_account].body_cells += 1


@inlined
def _describe(field: CellField, organism: Record, member: Record) -> None:
    """Copy what the log tables need to know of an organism into its record in the census."""
    member.account, member.band, member.species = organism.account, organism.band, organism.species
    member.level = organism.level
    member.mind_level = organism.mind_level
    member.body_rule = organism.body_rule
    member.learner, member.n_cells = organism.learner, organism.n_cells
    member.own_neighbours = n_own_neighbours(field, organism)
    for diet in range(BY_BITING):
        member.diet[diet] = organism.diet[diet] - organism.diet_logged[diet]


@kernel
def count_organisms(census: Census) -> None:
    """Add every organism to the census's counts for the step that is being logged.

    Each organism's genes, and the details that the log tables need, are copied too.
    """
    population, sample = census.population, census.n - 1
    for slot in population.order[: population.n]:
        organism, index = population.table[u32(slot)], u64(census.n_members)
        _count_body(census, sample, organism)
        _describe(census.field, organism, census.members[index])
        census.members[index].sample = sample
        for gene in range(population.genes.shape[1]):
            census.genes[index, gene] = population.genes[u32(slot), gene]
        census.n_members += 1
