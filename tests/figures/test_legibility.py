"""What makes a report readable: its colours, its labels and the size of its text."""

from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from folders import TINY, run_here
from matplotlib.colors import to_hex
from matplotlib.patches import Rectangle
from matplotlib.text import Text

import alife
from alife.experiments.planning.setups import folder_plan, plan
from alife.figures import plotting, report
from alife.figures.drawing import styles
from alife.figures.kinds import KINDS
from alife.figures.species import colours
from alife.results.reading.filters import Filters
from alife.results.reading.variants import StoredVariant
from alife.results.request import ask
from alife.world.pictures import colouring, palette

TABLET = 788  # pixels of a window of 820, less the margins


@pytest.mark.parametrize("name", ["trials", "arena", "tournament", "invasion", "earth"])
def test_a_learner_has_the_same_colour_on_the_map_and_in_the_report(name):
    stored = folder_plan(plan([alife.load_scenario(name)])).variants
    entries = [StoredVariant(**each) for each in stored]
    request = SimpleNamespace(reader=SimpleNamespace(entries=entries), filters=Filters())
    for entry in entries:
        in_report = [style.colour for *_, style in styles.of_learners(request, [entry])]
        scheme = colouring.by_learner(np.arange(len(entry.labels)), entry.labels)
        assert [scheme.colours[choice] for choice in scheme.choices] == in_report
        assert len(set(in_report)) == len(entry.labels)


@pytest.fixture(scope="module")
def asked(tmp_path_factory):
    changes = {
        "steps": 60,
        "start.founders": 36,
        "organisms.tissues": {"mutation": 0.5},
        "species": {"distance": 1, "lasting": 2, "members": 1},
    }
    return ask(run_here(tmp_path_factory.mktemp("a"), alife.load_scenario(TINY, changes))._reader)


@pytest.fixture(scope="module")
def shown(asked):
    """Each figure of the report by its kind, with the widths that the page gives it."""
    drawn = []
    with mock.patch.object(report, "_as_png", lambda figure: drawn.append(figure) or b""):
        images = report._images(asked)
    kinds = {kind.caption: name for name, kind in KINDS.items()}
    return {kinds[c]: (figure, images[c]) for c, figure in zip(images, drawn, strict=True)}


def texts_of(figure):
    return [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]


def test_every_figure_fits_a_tablet_with_text_of_ten_pixels(shown):
    assert {"guide", "species", "web", "forms", "genes", "map"} <= set(shown)
    for kind, (figure, image) in shown.items():
        points = min(text.get_fontsize() for text in texts_of(figure))
        assert points / 72 * image.least_width / figure.get_figwidth() >= 10, kind
        assert image.least_width <= TABLET, kind


def test_axes_and_counts_say_what_they_are(shown):
    units = {kind: [a.get_ylabel() for a in figure.axes] for kind, (figure, _) in shown.items()}
    assert units["diversity"] == ["species", "species", "forms", "own neighbours of a cell"]
    assert units["modes"] == ["species", "species", "bits", "levels"]
    assert set(units["measures"]) == {"mean over organisms"}
    assert not [kind for kind, labels in units.items() if "value" in labels]
    gallery, _ = shown["forms"]
    assert "number alive at that level in that band" in gallery.get_suptitle()
    counts = [f"{n} alive" for n in gallery.numbers["at_this_level"]]
    assert [text.get_text() for text in gallery.axes[0].texts] == counts


def test_each_species_has_one_colour_of_its_own(asked, shown):
    own = {name: c.lower() for name, c in colours.of_species(asked, asked.totals.entries).items()}
    assert len(set(own.values())) == len(own) > len({*map(palette.of_species, own)})
    guide, tree, muller = (shown[kind][0] for kind in ("guide", "species", "muller"))
    marks = [each for each in guide.findobj(Rectangle) if each.get_width() == 0.06]
    assert [to_hex(m.get_facecolor()) for m in marks] == [own[n] for n in guide.numbers["species"]]
    spindles = {to_hex(each.get_facecolor()[0]) for each in tree.axes[0].collections}
    assert spindles == {own[name] for name in tree.numbers["species"]}
    by_species = plotting.plot(ask(asked.reader, colour="species"), "map")
    for (legend,) in (muller.legends, by_species.legends):
        keys = zip(legend.get_texts(), legend.get_patches(), strict=True)
        named = {t.get_text(): to_hex(p.get_facecolor()) for t, p in keys if t.get_text() in own}
        assert len(named) > 5 and named.items() <= own.items()


def test_trials_have_their_own_ages_and_a_key_to_their_pens(workdir):
    small = {"steps": 20, "world": {"width": 41, "height": 20}, "start.founders": 12}
    biology = {"learners": ["greedy"], "reference": "oracle", "arising": False}
    sweep = [{"name": "brief", "organisms.lifespan": 8}, {"name": "penned", "start.pens": True}]
    results = run_here("out", small | {"organisms": biology, "sweep": sweep})
    brief, penned = results.plot("learning").axes
    assert brief.get_xlim()[1] < 10 < penned.get_xlim()[1]
    assert "rock" in [text.get_text() for text in results.plot("map").legends[0].get_texts()]
