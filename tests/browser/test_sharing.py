"""Links, saved files, exports, and work that outlives a reload or a server."""

import io
from xml.etree import ElementTree

import networkx as nx
from driver import CANVAS_PAGES, free_port, serve
from PIL import Image
from playwright.sync_api import expect

import gnn_core as gnn

NAMES = ["<b>x</b>", "![a](b)", "</script>", "=1+1", "李雷"]


def downloaded(user, button):
    with user.page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


def exported(user, name):
    return downloaded(user, user.page.get_by_role("dialog").get_by_role("button", name=name))


def state_of(user):
    return user.page.title(), user.nodes(), user.edges(), user.answer.inner_text()


def test_link_and_file_restore_everything(new_user):
    author = new_user().open("trees").gallery("Aspirin").choose("Network", "GAT")
    author.choose("Layers", 3).drag("C3", (0.1, 0.1)).click("O8").settle()
    wanted = state_of(author)
    link = author.share()
    saved = exported(author, "Save the experiment")

    reader = new_user().open().type("Edges", "my-own")
    assert state_of(reader.visit(link)) == wanted
    expect(reader.sketch().get_by_role("button", name="Undo")).to_be_disabled()
    assert reader.press("Back to your work").edges() == "my-own"

    expect(reader.page).to_have_title("Home · GNN Sketchpad")
    reader.press("Upload").attach("experiment.json", saved)
    expect(reader.page).to_have_title(wanted[0])
    assert state_of(reader.settle()) == wanted

    expect(reader.visit(link[:-40]).page.get_by_role("alert")).to_contain_text("damaged")
    assert reader.edges() == wanted[2]
    assert reader.press("Back to your work").edges() == "my-own"


def test_reload_and_server_restart_lose_no_drawing(new_user):
    port = free_port()
    with serve(port=port) as address:
        user = new_user(address).open().ties().choose("Layers", 3).tool("Draw").drag("1", "3")
        user.page.reload()  # without waiting for the server's answer
        assert user.settle().edges() == "1-2 1-5 2-5 4-5 3-4 1-3"
        expect(user.answer).to_contain_text("With 3 layers")
    user.tool("Draw").drag("2", "4")  # while there is no server
    with serve(port=port):
        edges = user.page.get_by_role("textbox", name="Edges")
        expect(edges).to_have_value("1-2 1-5 2-5 4-5 3-4 1-3 2-4", timeout=60_000)
        assert user.settle().drag("2", "3").settle().edges().endswith("2-4 2-3")


def test_names_stay_text_on_every_page_and_in_every_export(user, tmp_path):
    source = nx.path_graph(NAMES)
    user.upload("names.graphml", "\n".join(nx.generate_graphml(source)))
    for title in CANVAS_PAGES:
        assert list(user.go_to_canvas(title).nodes()) == NAMES
        main = user.page.get_by_test_id("stMain")
        assert main.locator("img, b:text-is('x')").count() == 0
    expect(user.ties().answer).to_contain_text("node <b>x</b> from node 李雷")
    user.go("Embeddings")
    expect(user.page.locator(".picture .name").filter(has_text="<b>x</b>, 李雷")).not_to_have_count(
        0
    )
    table = downloaded(user, user.page.get_by_role("button", name="CSV")).decode("utf-8-sig")
    assert all(name in table for name in NAMES) and "\n=1+1" not in table

    user.press("Share").page.get_by_role("tab", name="Export the graph").click()
    graph = gnn.Graph.from_networkx(source)
    assert gnn.read_graph(exported(user, "GraphML")) == graph
    assert gnn.read_graph(exported(user, "Edges, CSV"), exported(user, "Nodes, CSV")) == graph
    picture = ElementTree.fromstring(exported(user, "Save this picture as SVG"))
    assert set(NAMES) <= set(picture.itertext())

    (page := tmp_path / "graph.html").write_bytes(exported(user, "Interactive page"))
    user.context.set_offline(True)
    user.page.goto(page.as_uri())
    assert user.page.evaluate("[...drawing.nodes.values()].map((node) => node.name)") == NAMES
    assert not user.errors


def test_diagrams_and_charts_save_as_slides(user):
    for title in ("Computation trees", "Embeddings"):
        button = user.go(title).page.get_by_role("button", name="Save this picture as PNG").first
        image = Image.open(io.BytesIO(downloaded(user, button))).convert("RGB")
        colours = {colour for _, colour in image.getcolors(2**24)}
        assert image.width == 1920 and {(255, 255, 255), (0x56, 0xB4, 0xE9)} <= colours
