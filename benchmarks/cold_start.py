"""From starting the server to the first drawn graph, beside an empty page that imports torch."""

import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from benchmarks.report import print_header, print_row
from tests.browser.driver import User, launch, serve

EMPTY_PAGE = "import streamlit as st\nimport torch\n\nst.title('Ready')\n"
DRAWN = "document.querySelector('.sketch')?.view?.drawn && document.querySelector('svg.stage')"


def seconds_until(browser: Browser, condition: str, **server: Any) -> float:
    user = User(browser, "")
    start = time.perf_counter()
    with serve(**server) as address:
        user.page.goto(address)
        user.page.wait_for_function(condition, polling=10)
        taken = time.perf_counter() - start
        user.context.close()
    return taken


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        Path(folder, "app.py").write_text(EMPTY_PAGE)
        browser = launch(playwright)
        turns = [
            (
                seconds_until(browser, DRAWN),
                seconds_until(browser, "document.querySelector('h1')", cwd=folder),
            )
            for _ in range(5)
        ]
    ours, empty = map(median, zip(*turns, strict=True))
    print_header("Ours, s", "Empty page with torch, s", "Ratio")
    print_row(f"{ours:.2f}", f"{empty:.2f}", f"{ours / empty:.2f}")
