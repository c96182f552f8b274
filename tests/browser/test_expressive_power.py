"""The WL test, GIN, the verdict table and the finder."""

import networkx as nx
from playwright.sync_api import expect


def test_editing_one_of_two_tied_graphs_changes_the_verdict_and_its_reason(new_user):
    user = new_user().open("verdicts").gallery("C6 and Two triangles")
    tile = user.page.locator("[data-kind=sum]")
    reason, evidence = user.page.locator(".verdict p").first, user.page.locator(".evidence")
    expect(user.answer).to_contain_text("not isomorphic. None of these networks")
    expect(tile).to_contain_text("never")
    expect(reason).to_contain_text("every node of both graphs has the same tree")
    expect(user.page.locator("[data-remedy='Cycle counts']")).to_contain_text(
        "0 cycles of length 3 against 2"
    )

    user.tool("Draw", "other").drag("1", "5", "other").settle()
    expect(tile).to_contain_text("yes, layer 1")
    user.press("GCN yes, layer 1")
    expect(reason).to_contain_text("GCN separates them at layer 1")
    user.press("Show me")
    expect(evidence).to_contain_text("GCN (1 layer,")
    expect(evidence).not_to_contain_text("gives both")

    user.tool("Undo").settle().press("Use as features")
    expect(tile).to_contain_text("yes, input")
    user.choose("Compare", "Two nodes")
    expect(user.answer).to_contain_text("These nodes are symmetric")


def test_wl_plays_to_the_kernel_and_a_row_lights_its_nodes(new_user):
    user = new_user().open("wl").gallery("Kernel example A and Kernel example B")
    expect(user.page.locator(".kernel")).to_have_text("50")
    runs, coloured = user.page.evaluate("sketchpad.runs"), user.nodes("other")
    expect(user.scrub(0).page.locator(".kernel")).to_have_text("36")
    assert len({node["fill"] for node in user.nodes("other").values()}) == 1
    user.button("Step on").click()
    user.page.locator(".hashes tbody tr").first.hover()
    assert user.sketch().evaluate("({view}) => [...view.spot]") == ["0", "3"]
    user.button("Play").click()
    expect(user.page.locator(".kernel")).to_have_text("50")
    assert user.scrub(2).nodes("other") == coloured
    assert user.settle().page.evaluate("sketchpad.runs") == runs
    user.do(user.scrub(1).page.get_by_role("heading").first.click).visit(user.share())
    expect(user.answer).to_contain_text("round 1")


def test_a_thousand_rounds_do_not_stall_the_page(new_user):
    path = "\n".join(nx.generate_edgelist(nx.path_graph(2000), data=False))
    user = new_user().open("wl").upload("path.txt", path)
    user.type("Playing rounds 0 to 8 of 1,000. Go to round", 1000)
    expect(user.page.get_by_text("WL kernel, rounds 0 to 1000")).to_be_visible()
    expect(user.go("Verdicts").answer).to_contain_text("not isomorphic")


def test_gin_loses_its_collisions_but_not_at_eps_zero(new_user):
    user = new_user().open("gin")
    counts = user.page.locator(".collisions")
    expect(counts).to_have_text([f"{n} collisions" for n in (63, 18, 14, 14)])
    user.scrub(30)
    expect(counts.last).to_have_text("0 collisions")
    user.choose("View", "GIN beside WL").press("Put it on the canvas")
    expect(user.choose("View", "Injective functions").answer).to_contain_text("After 300 training")
    user.choose("View", "GIN beside WL")
    expect(user.answer).to_contain_text("GIN matches WL")
    user.page.get_by_role("slider").focus()
    for _ in range(10):
        user.page.keyboard.press("ArrowLeft")
    expect(user.answer).to_contain_text("ε = 0, GIN finds 1 of WL’s 2 groups")


def test_the_finder_loads_its_pair_or_says_that_there_is_none(new_user):
    user = new_user().open("finder").press("Run the WL test on them")
    expect(user.page).to_have_title("The WL test · GNN Sketchpad")
    user.settle()
    pair = [nx.Graph(edge.split("-") for edge in user.edges(n).split()) for n in (0, 1)]
    assert sorted(map(nx.number_connected_components, pair)) == [1, 2]
    assert all(degree == 2 for graph in pair for _, degree in graph.degree)
    expect(user.go("Counterexample finder").sketch()).to_have_count(0)
    expect(user.choose("Told apart by", "mean").answer).to_contain_text("there is no pair")
    user.choose("View", "Census")
    expect(user.page.locator(".census tbody tr").nth(1).locator("td")).to_have_text(
        ["sum", "0", "4", "26", f"{100 * 26 / (1252 * 1251 / 2):.3g}%"]
    )
    user.choose("View", "Smallest pair").choose("Told apart by", "sum").choose("But not by", "GCN")
    user.press("See why, on Verdicts")
    expect(user.page.locator("[data-verdict=GCN]")).to_contain_text("GCN fails")
