import os

import pytest
from driver import User, find_chromium, launch, serve
from playwright.sync_api import sync_playwright

from gnn_core.cli import OPEN_VARIABLE
from gnn_core.experiment import Experiment
from gnn_core.saving import to_json


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        message = "No Chromium found. Install one, or set GNN_SKETCHPAD_CHROMIUM to its path."
        (pytest.fail if os.environ.get("GNN_SKETCHPAD_REQUIRE_BROWSER") else pytest.skip)(message)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """It is given the five nodes as a file, so that no page swaps them for its own example."""
    file = tmp_path_factory.mktemp("server") / "five.json"
    file.write_bytes(to_json(Experiment()))
    with serve(variables={OPEN_VARIABLE: str(file)}) as address:
        yield address


@pytest.fixture
def new_user(browser, request):
    """Makes users, and afterwards checks that none of their browsers asked anywhere else."""
    users = []

    def make(address=None, **options):
        users.append(User(browser, address or request.getfixturevalue("server"), **options))
        return users[-1]

    yield make
    for user in users:
        user.context.close()
        own = ("http://127.0.0.1:", "blob:", "data:", "file:")
        assert [url for url in user.requests if not url.startswith(own)] == []


@pytest.fixture
def user(new_user):
    return new_user().open()
