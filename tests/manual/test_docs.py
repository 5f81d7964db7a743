"""The links of the manual and the studies lead somewhere, and their lists are complete."""

import re
from pathlib import Path

import pytest

import alife
from analysis.__main__ import all_studies

ROOT = Path(__file__).parents[2]
ANALYSIS = ROOT / "analysis"
STUDIES = sorted(ANALYSIS.glob("*/*.md"))
MANUAL = sorted(ROOT.glob("docs/*/*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("*/README.md")), *MANUAL, *STUDIES]
LINK = re.compile(r'\]\((?!http)([^)# ]*)#?([^) ]*)(?: ".*?")?\)')


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for target, anchor in LINK.findall(page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


def test_the_source_names_only_pages_that_exist():
    text = "".join(path.read_text("utf-8") for path in ROOT.glob("alife/**/*.py"))
    named = set(re.findall(r"\b(?:docs|analysis)/[\w/-]+\.md", text))
    assert named and [name for name in named if not (ROOT / name).exists()] == []


def test_the_contents_list_every_page():
    contents = (ROOT / "docs" / "README.md").read_text("utf-8")
    listed = {(ROOT / "docs" / target).resolve() for target, _ in LINK.findall(contents)}
    assert [page.name for page in MANUAL if page not in listed] == []


def test_every_picture_is_shown():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    pictures = [*ROOT.glob("docs/images/*"), *ANALYSIS.glob("*/*.png")]
    assert [path.name for path in pictures if path.name not in text] == []


def test_every_study_can_be_found():
    index = (ROOT / "docs" / "model" / "studies.md").read_text("utf-8")
    assert [page.name for page in STUDIES if f"{page.parent.name}/{page.name}" not in index] == []
    text = "".join(page.read_text("utf-8") for page in PAGES)
    assert set(re.findall(r"\banalysis\.(\w+\.\w+)", text)) == set(all_studies())


@pytest.mark.filterwarnings("error")
def test_the_study_of_forms_has_the_shipped_variants_and_no_warning():
    sweep = alife.load_scenario(ANALYSIS / "evolution" / "forms.yaml").sweep
    assert sweep[:2] == alife.load_scenario("forms").sweep


def test_every_feature_is_defined():
    page = (ROOT / "docs" / "model" / "learners.md").read_text("utf-8")
    assert all(f"`{feature}`" in page for feature in alife.FEATURES)


def test_every_public_name_exists():
    assert all(hasattr(alife, name) for name in alife.__all__)
