"""The smallest, densest and largest graphs that a student is likely to try."""

from itertools import combinations

import networkx as nx
from driver import CANVAS_PAGES
from playwright.sync_api import expect


def test_every_page_draws_awkward_graphs(user):
    large = nx.gnm_random_graph(300, 600, seed=0)
    graphs = {
        0: "",
        1: "a",
        3: "a b c",
        20: " ".join(f"{u}-{v}" for u, v in combinations(range(20), 2)),
        300: " ".join([*(f"{u}-{v}" for u, v in large.edges), *map(str, large)]),
    }
    user.choose("Layers", 6)
    for title in CANVAS_PAGES:
        user.go_to_canvas(title)
        for size, edges in graphs.items():
            assert len(user.type("Edges", edges).nodes()) == size
            expect(user.answer).to_be_visible()
            expect(user.page.locator(".problem")).to_have_count(0)
            if (title, size) == ("Computation trees", 20):
                expect(user.page.locator(".arithmetic .result")).to_have_text(str(19**6))
