"""An edit of the karate club until every view has repainted, beside a plain Streamlit app."""

from functools import partial
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.report import print_header, print_row
from benchmarks.stopwatch import timed
from tests.browser.driver import CANVAS_PAGES, ROOT, User, launch, serve

IN_BASELINE = ["Home", "Computation trees", "Embeddings", "Aggregators", "Pooling"]
NEW_EDGES = [("16", str(node)) for node in (11, 12, 14, 15, 17, 18, 20, 21, 22, 24, 26)]
LISTEN = "window.drawn = []; addEventListener('message', ({ data }) => drawn.push(data))"
BASELINE_DONE = """() => document.querySelector('[data-test-script-state="notRunning"]')
    && drawn.filter((n) => n === VERSION).length === document.querySelectorAll("iframe").length
    && drawn.includes(VERSION)
    && [...document.querySelectorAll(".stPlotlyChart")].every((chart) =>
        chart.querySelector(".gtitle")?.textContent === "VERSION")"""


def our_edits(user: User, title: str) -> list[float]:
    user.go_to_canvas(title).gallery("Karate club").tool("Draw")
    times = []
    for u, v in NEW_EDGES:
        times.append(timed(user, partial(user.drag, u, v)))
        assert f"{u}-{v}" in user.settle().edges()
    return times


def plain_edits(user: User, title: str) -> list[float]:
    user.page.goto(f"{user.address}/?page={title}")
    user.page.wait_for_function(BASELINE_DONE.replace("VERSION", "78"), timeout=90_000)
    box, times = user.page.get_by_label("New edge"), []
    for version, (u, v) in enumerate(NEW_EDGES, start=79):
        box.fill(f"{u}-{v}")
        done = BASELINE_DONE.replace("VERSION", str(version))
        times.append(timed(user, partial(box.press, "Enter"), "keydown", done))
        user.page.wait_for_timeout(400)  # for its garbage collection, which we do not count
    return times


def main() -> None:
    print_header("Page", "Ours, ms", "Plain, ms", "Times sooner")
    baseline = serve(script="plain_app.py", cwd=ROOT / "benchmarks" / "baseline")
    with sync_playwright() as playwright, serve() as address, baseline as plain_address:
        browser = launch(playwright)
        ours, plain = User(browser, address).open(), User(browser, plain_address)
        plain.page.add_init_script(LISTEN)
        for title in CANVAS_PAGES:
            mine = median(our_edits(ours, title))
            theirs = median(plain_edits(plain, title)) if title in IN_BASELINE else None
            print_row(
                title,
                f"{mine:.0f}",
                *((f"{theirs:.0f}", f"{theirs / mine:.1f}") if theirs else "––"),
            )
