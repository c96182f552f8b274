"""What the pages compute, read off the screen."""

from itertools import combinations

import pytest
from driver import serve
from playwright.sync_api import expect

from ui.contents import PAGES

FIVE_NODES = [(1, 2), (1, 5), (2, 5), (4, 5), (3, 4)]


def names_in_sight(user):
    return user.page.locator("g[opacity='1'] > .name")


def plotted(user, key):
    return user.page.locator(".js-plotly-plot").evaluate(f"chart => chart.data[0].{key}")


def check_the_five_node_graph(user):
    user.ties().tool("Select").click("4").click("1").settle()
    expect(user.answer).to_contain_text("no GNN can tell node 1 from node 2")
    letters = {name: node["letter"] for name, node in user.nodes().items()}
    assert letters["1"] == letters["2"] and len(set(letters.values())) == 4

    user.choose("View", "Two trees")
    expect(user.answer).to_contain_text("The roots get 5 and 4")
    expect(user.page.locator(".tree-panel").first).to_contain_text("5 leaves")
    assert user.page.locator(".tree .mark").count() == 2
    user.page.locator(".tree").first.get_by_role("button", name="Node 5 = 3").click()
    expect(user.page.locator(".arithmetic .heading")).to_have_text("Node 5 at layer 1 = 3")

    user.go("Embeddings")
    expect(user.answer).to_contain_text("5 nodes have 4 different vectors")
    assert sorted(names_in_sight(user).all_text_contents()) == ["1, 2", "3", "4", "5"]

    user.go("Aggregators")
    expect(user.page.locator(".verdict .outcome")).to_have_text(
        ["≠ yes, from layer 2", "= never", "= never"]
    )

    user.go("Pooling").choose("Pool", "Your graph")
    expect(user.page.locator("svg .hierarchical")).to_have_text("22")  # 5 + 5 + 2 + 4 + 6


def test_a_drawn_graph_on_all_five_pages(user):
    user.tool("Clear").settle()
    for spot in [(0.2, 0.25), (0.2, 0.75), (0.85, 0.75), (0.8, 0.25), (0.5, 0.5)]:
        user.click(spot)
    for u, v in FIVE_NODES:
        user.drag(str(u), str(v))
    assert user.settle().edges() == "1-2 1-5 2-5 4-5 3-4"
    check_the_five_node_graph(user)


def test_an_uploaded_graph_on_all_five_pages(user):
    user.tool("Clear").settle()
    user.upload("edges.csv", "source,target\n" + "\n".join(f"{u},{v}" for u, v in FIVE_NODES))
    check_the_five_node_graph(user)


def test_a_deep_link_opens_on_a_cold_server_and_so_does_every_other(new_user):
    with serve() as address:
        user = new_user(address)
        for page in reversed(PAGES):
            user.open("" if page == "home" else page)
            expect(user.page).to_have_title(f"{PAGES[page]} · GNN Sketchpad")
            expect(user.answer).to_be_visible()


def test_embeddings_and_canvas_share_a_selection(new_user):
    user = new_user().open("embeddings")
    point = user.page.locator(""".points > [data-event*='"5"']""")
    assert user.do(point.click).nodes()["5"].get("selected")
    user.click("2").settle()
    expect(user.answer).to_contain_text("Node 2 shares its vector with 1")

    user.choose("Network", "Plain").choose("View", "Vectors")
    assert plotted(user, "text") == [["5"], ["5"], ["2"], ["4"], ["6"]]
    assert plotted(user.choose("View", "Distances"), "text")[0] == ["0", "0", "3", "1", "1"]
    assert plotted(user.choose("View", "3-D"), "type") == "scatter3d"


def test_embeddings_glide_without_the_server_and_their_names_keep_apart(new_user):
    user = new_user().open("embeddings").gallery("Karate club")
    runs, points = user.page.evaluate("sketchpad.runs"), user.page.locator(".points > g")

    def places(position):
        user.scrub(position)
        return points.evaluate_all("all => all.map(g => g.transform.baseVal[0].matrix.e)")

    start, half, end = places(0), places(0.5), places(1)
    assert len(set(start)) == 1 and len(set(end)) == 11
    assert half == pytest.approx([(a + b) / 2 for a, b in zip(start, end, strict=True)], abs=0.1)
    expect(user.answer).to_contain_text("After layer 1, 34 nodes have 11 different vectors")
    assert len({node["letter"] for node in user.nodes().values()}) == 11

    boxes = names_in_sight(user.scrub(2)).evaluate_all(
        "all => all.map(t => t.getBBox()).map(b => [b.x, b.y + b.height / 2, b.x + b.width])"
    )
    assert len(boxes) > 15
    for (left, y, right), (other_left, other_y, other_right) in combinations(boxes, 2):
        assert abs(y - other_y) >= 12 or right <= other_left or other_right <= left
    assert user.settle().page.evaluate("sketchpad.runs") == runs


def test_over_smoothing_scrubs_all_its_layers_without_the_server(new_user):
    user = new_user().open("embeddings").choose("View", "Over-smoothing")
    expect(user.answer).to_contain_text("depth has made the nodes nearly alike")
    slider, nodes = (
        user.page.get_by_role("slider", name="Layer"),
        user.page.locator("g[data-light]"),
    )
    runs = user.page.evaluate("sketchpad.runs")

    def places(key):
        slider.press(key)
        return len(set(nodes.evaluate_all("all => all.map(g => g.getAttribute('transform'))")))

    assert (places("Home"), places("End")) == (5, 1)
    expect(user.page.get_by_text("Layer 32")).to_be_visible()
    assert user.settle().page.evaluate("sketchpad.runs") == runs

    user.type("Edges", "1-2-3 4-5-6")
    expect(slider).to_have_value("32")
    assert places("End") == 2


def test_multisets_and_two_editable_graphs(new_user):
    user = new_user().open("aggregators").choose("Compare", "Two multisets")
    mean = user.page.locator("[data-verdict=mean]")
    expect(mean).to_contain_text("A mean keeps only the proportions")
    expect(user.press("Add a red to A").answer).to_contain_text("Sum and mean can")

    user.choose("Compare", "Two graphs").gallery("C6 and Two triangles")
    expect(user.answer).to_contain_text("No aggregator")
    user.tool("Draw", "other").drag("1", "5", "other").settle()
    expect(user.answer).to_contain_text("Sum can tell these graphs apart")


def test_pooling_example_and_painted_clusters(new_user):
    user = new_user().open("pooling")
    expect(user.page.locator("svg .flat")).to_have_text(["0", "0"])
    expect(user.page.locator("svg .hierarchical")).to_have_text(["3", "30"])
    user.type("Values A, with | between clusters", "-1 1 | -2 0 2")
    expect(user.page.locator("svg .hierarchical")).to_have_text(["0", "30"])

    user.choose("Pool", "Your graph").choose("Clusters", "Painted").click("3").click("4").settle()
    expect(user.page.locator(".card tbody tr")).to_have_text(["1, 2, 51616", "r3, 466"])
    expect(user.page.locator("svg .weight")).to_have_text("1")


def test_ties_do_not_promise_what_gcn_would_contradict(user):
    expect(user.ties().choose("Layers", 1).answer).to_contain_text(
        "from nodes 2 and 4, unless it is also told"
    )


def test_receptive_field_is_lit(new_user):
    user = new_user().open("trees").choose("Layers", 1).choose("Left node", "3")
    assert [name for name, node in user.nodes().items() if node.get("faded")] == ["1", "2"]
