"""Turn docstrings and help texts into Markdown for the pages of the reference."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from docs.generate import REFERENCE

_PAGE = re.compile(r"\bdocs/([\w/-]+\.md)(#[\w-]+)?")


def with_page_links(text: str) -> str:
    """Turn each mention of a page, such as docs/guides/maps.md, into a link that has its title."""

    def link(found: re.Match[str]) -> str:
        page, anchor = found[1], found[2] or ""
        return f"[{_title_of(page)}]({posixpath.relpath(f'/{page}', '/reference')}{anchor})"

    return _PAGE.sub(link, text)


def _title_of(page: str) -> str:
    """Return a page's title. A missing page goes by its path, and fails the test of links."""
    path = REFERENCE.parent / page
    title = path.is_file() and re.search(r"^# (.+)", path.read_text("utf-8"), re.MULTILINE)
    return title[1] if title else page


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a table, with the text of each cell put on one line."""
    lines = [headings, ["---"] * len(headings), *rows]
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def anchor(heading: str) -> str:
    """Return the anchor that GitHub and the site give to a heading."""
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


def page(*blocks: str) -> str:
    """Join headings, paragraphs and tables into the text of a page. Empty ones are left out."""
    return "\n\n".join(block.strip() for block in blocks if block) + "\n"
