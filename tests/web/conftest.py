import pytest
from visiting import Tab


@pytest.fixture
def visit(workdir):
    """Opens a tab on a source. It is paused, at the step where the source is."""
    tabs = []

    def open_tab(source, **options):
        tabs.append(Tab(source, **options))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.session.close()
