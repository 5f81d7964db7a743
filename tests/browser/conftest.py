from importlib.util import find_spec

import pytest
from browsing import LAPTOP, Outside, Visitor, chromium, served
from visiting import write_tiny

# Without Playwright, `make test-browser` then fails for want of tests.
collect_ignore_glob = [] if find_spec("playwright") else ["test_*.py"]


@pytest.fixture(scope="session")
def outside():
    with Outside() as stand_in:
        yield stand_in


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, outside, workdir):
    """Opens a tab. None may meet an error, and nothing may call out from it or its server."""
    visitors = []

    def open_tab(address, device=LAPTOP):
        visitors.append(Visitor(browser, address, device))
        return visitors[-1]

    outside.calls.clear()
    yield open_tab
    for each in visitors:
        each.leave()
    assert [fault for each in visitors for fault in each.faults] == []
    assert outside.calls == []


@pytest.fixture(scope="module")
def address(tmp_path_factory, outside):
    scenario = write_tiny(tmp_path_factory.mktemp("served") / "tiny.yaml")
    with served(scenario, **outside.environment) as (address, _):
        yield address


@pytest.fixture
def visitor(visit, address):
    visitor = visit(address)
    visitor.restart_paused()
    return visitor
