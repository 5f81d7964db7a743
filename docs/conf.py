"""Configure Sphinx to build the manual as a site: make docs

The source folder is the top of the repository, so that links to the studies and lessons work both
there and on the site. The pages are plain Markdown, and what Sphinx needs besides is added here.
"""

import re
import textwrap
from importlib.metadata import version as version_of

project = "alife"
release = version_of("alife-sphere")
root_doc = "docs/README"
include_patterns = [
    "CHANGELOG.md",
    "CONTRIBUTING.md",
    "analysis/**.md",
    "benchmarks/README.md",
    "docs/**.md",
    "lessons/*.ipynb",
]
exclude_patterns = [".*", "build", "runs", "tests"]

extensions = ["myst_nb", "sphinx_copybutton"]
myst_heading_anchors = 4
nb_execution_mode = "off"  # the lessons are saved with their outputs
smartquotes = False
copybutton_prompt_text = "$ "

html_theme = "furo"
html_title = f"alife {release}"
html_extra_path = ["site/index.html"]
html_static_path = ["site/manual.css"]
html_css_files = ["manual.css"]
html_copy_source = False
html_show_copyright = False

# The pages that stand under another in the sidebar, and not in the table of contents.
CHILDREN = {
    "docs/start/lessons": ["/lessons/*"],
    "docs/model/studies": ["/analysis/README", "/analysis/*/*"],
}


def toctree(entries, *options):
    return "\n".join(["\n```{toctree}", ":hidden:", *options, *entries, "```\n"])


def sidebar_from(contents):
    """Return a section of the sidebar for each list of pages in the table of contents."""
    trees = []
    for part, text in re.findall(r"(?ms)^## (.*?)\n(.*?)(?=^## |\Z)", contents):
        for group, links in re.findall(r"(?m)(?:^### (.*)\n\n)?((?:^- .*\n)+)", text):
            caption = f"{part}: {group}" if group else part
            entries = re.findall(r"\[(.*?)\]\((.*?)\.md\)", links)
            trees.append(toctree([f"{a} <{b}>" for a, b in entries], f':caption: "{caption}"'))
    return "".join(trees)


def with_sentences_wrapped(block):
    """Wrap the long sentences of a printed block, but not the rows of its tables, which scroll."""
    return "\n".join(
        line if "  " in line.strip() else textwrap.fill(line, 105, break_on_hyphens=False)
        for line in block[0].split("\n")
    )


def adapt_page(app, name, source):
    """Wrap printed text, show the titles of code blocks as captions, and add the sidebar."""
    source[0] = re.sub(r"(?ms)^```text\b.*?^```$", with_sentences_wrapped, source[0])
    titled = r'(?m)^```(\w+) title="(.+?)"$'
    source[0] = re.sub(titled, r"```{code-block} \1\n:caption: \2\n", source[0])
    if name == root_doc:
        source[0] += sidebar_from(source[0])
    elif name in CHILDREN:
        source[0] += toctree(CHILDREN[name], ":glob:")


def setup(app):
    app.connect("source-read", adapt_page)
