"""Frames a second while Home's film plays from its start to its end."""

import networkx as nx
import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.report import print_header, print_row
from tests.browser.driver import User, launch, serve

SCENES = [
    ("Five nodes", "Plain"),
    ("Caffeine", "GAT"),
    ("Karate club", "Plain"),
    ("Karate club", "GAT"),
    ("Les Misérables", "GCN"),
    ("5,000 nodes", "GCN"),
]
# The time of each frame, until the film stops by itself.
FRAMES = """() => new Promise((resolve) => {
    const [play, times] = [document.querySelector("[data-do=play]"), []];
    const frame = (now) => {
        times.push(now);
        play.textContent === "Pause" ? requestAnimationFrame(frame) : resolve(times);
    };
    play.click();
    requestAnimationFrame(frame);
})"""


def main() -> None:
    print_header("Graph", "Network", "Frames a second", "Slowest 1% of frames, ms", "Film, kB")
    with sync_playwright() as playwright, serve() as address:
        user = User(launch(playwright), address, reduced_motion="no-preference").open()
        for graph, network in SCENES:
            if graph == "5,000 nodes":
                edges = nx.generate_edgelist(nx.barabasi_albert_graph(5000, 4, seed=0), data=False)
                user.upload("edges.txt", "\n".join(edges))
            else:
                user.gallery(graph)
            user.choose("Network", network).scrub(0)
            gaps = np.diff(user.page.evaluate(FRAMES))
            size = user.page.locator(".view:has(.film)").evaluate("({view}) => view.html.length")
            figures = 1000 / gaps.mean(), np.percentile(gaps, 99), size / 1000
            print_row(graph, network, *(f"{figure:.0f}" for figure in figures))
