"""Home in motion."""

import numpy as np
from playwright.sync_api import expect

import gnn_core as gnn
from gnn_core.graph.examples import example
from gnn_core.words import vector

# Each tile that is on the screen, with its tooltip and its centre.
TILES = """(tiles) => Object.fromEntries(tiles.flatMap((tile) => {
    const { x, y, width, height } = tile.getBoundingClientRect();
    const seen = [tile.querySelector("title").textContent, x + width / 2, y + height / 2];
    return width ? [[tile.dataset.is, seen]] : [];
}))"""


def tiles_at(user, position):
    found = user.scrub(position).page.locator(".stage [data-is]").evaluate_all(TILES)
    return {id: (text, complex(x, y)) for id, (text, x, y) in found.items()}


def position(user):
    return float(user.page.locator(".transport input").input_value())


def lit(user):
    found = user.page.locator(".overview .feeds").evaluate_all("all => all.map(e => e.dataset.is)")
    return set(found), user.sketch().evaluate("({view}) => [...(view.spot ?? [])].sort().join('')")


def test_the_models_own_values_travel_and_the_server_hears_nothing(new_user):
    user, sent = new_user(reduced_motion="no-preference"), []
    user.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    user.open().page.wait_for_function("document.querySelector('.transport input').value > 0")
    expect(user.button("Pause")).to_be_visible()  # it plays on arrival
    user.choose("Network", "GCN")
    assert sent
    sent.clear()
    requests = len(user.requests)

    graph = example("five")
    run = gnn.embed(graph, gnn.ModelSpec("gcn", depth=2, width=4))
    pairs = [(u, v) for edge in graph.edges.tolist() for u, v in (edge, edge[::-1])]
    degrees = 1 + np.bincount([v for _, v in pairs])
    for layer in (1, 2):
        weights = run.network.layers[layer - 1].linear.weight.detach().numpy()
        early, late = (tiles_at(user, 3 * layer - rest) for rest in (2.75, 2))
        assert len(late) == 5 + len(pairs) + 5  # the nodes, their messages, and those to themselves
        for u, v in pairs:
            message = weights @ run.embeddings[layer - 1][u] / np.sqrt(degrees[u] * degrees[v])
            (text, start), (_, end) = (each[f"m{layer}.{u}.{v}"] for each in (early, late))
            sender, receiver = (late[f"h{layer - 1}.{node}"][1] for node in (u, v))
            assert text == vector(message)
            assert abs(start - sender) < abs(start - receiver)
            assert abs(end - receiver) < abs(end - sender)
        updated = {id: text for id, (text, _) in tiles_at(user, 3 * layer).items()}
        assert updated == {f"h{layer}.{v}": vector(h) for v, h in enumerate(run.embeddings[layer])}

    user.button("Step back").click()
    assert position(user) == 5
    user.button("Play").click()
    user.page.wait_for_function("document.querySelector('.transport input').value > 5.2")
    user.button("Pause").click()
    user.page.get_by_role("slider", name="Step of the network").press("ArrowLeft")
    assert position(user) % 1 == 0
    assert (sent, user.requests[requests:]) == ([], [])


def test_it_rests_for_reduced_motion_and_follows_pointing_and_edits(user):
    expect(user.button("Play")).to_be_visible()
    expect(user.answer).to_contain_text("For node 1, the network predicts")
    user.page.locator(".overview [data-is='h2.2']").first.hover()
    assert lit(user) == ({"h2.2", "h1.3", "h0.2", "h0.4"}, "345")

    user.scrub(5).tool("Draw").drag("1", "3").settle()
    expect(user.answer).to_contain_text("For node 1, that gives 2 + 2 + 3 = 7")

    user.tool("Select").choose("View", "Matrices").page.locator("[data-is^='A0.4 ']").hover()
    assert lit(user)[1] == "15"
    (x1, y1), (x2, y2) = user.spot("4"), user.spot("5")
    user.page.mouse.move((x1 + x2) / 2, (y1 + y2) / 2)
    expect(user.page.locator(".feeds[data-is^=A]")).to_have_count(2)
    expect(user.page.locator("[data-is^='A3.4 ']")).to_contain_class("feeds")

    with user.press("Shuffle the nodes").page.expect_download() as download:
        user.button("Save video").click()
    video = list(download.value.path().read_bytes())
    seconds, width = user.page.evaluate(
        """(bytes) => new Promise((resolve) => {
            const video = document.createElement("video");
            video.onseeked = () => resolve([video.currentTime, video.videoWidth]);
            video.onloadeddata = () => (video.currentTime = 1e3);
            video.src = URL.createObjectURL(new Blob([new Uint8Array(bytes)]));
        })""",
        video,
    )
    assert seconds > 3 and width == 1280


def test_a_reload_and_a_link_keep_the_place(user, new_user):
    assert position(user.scrub(4).reload()) == 4
    reader = new_user(reduced_motion="no-preference").visit(user.share())
    assert position(reader) == 4 and reader.button("Play").is_visible()
