"""What is exported is what the canvas shows."""

from xml.etree import ElementTree

from playwright.sync_api import expect


def test_exports_have_the_canvas_at_the_stop_on_show(new_user, tmp_path):
    user = new_user().open("wl").tool("Clear").settle()
    for across in (0.2, 0.5, 0.8):
        user.click((across, 0.5))
    assert len(user.settle().type("Edges", "1-2:7 2-3 1-3").lines()) == 3
    dialog, seen = user.page.get_by_role("dialog"), []
    for stop in (0, 1):
        if dialog.count():
            user.do(dialog.get_by_role("button", name="Close").click)
        # Pressed without a pointer or the focus, so the film has not reported its stop.
        user.scrub(stop).do(lambda: user.button("Share").dispatch_event("click"))
        dialog.get_by_role("tab", name="Export the graph").click()
        expect(user.settle().button("Interactive page")).to_be_visible()
        svg = ElementTree.fromstring(
            dialog.locator("svg.picture").evaluate("(svg) => svg.outerHTML")
        )
        seen.append([circle.get("fill") for circle in svg.findall(".//{*}circle")])
        assert seen[-1] == [node["fill"] for node in user.nodes().values()]
    assert seen[0] != seen[1]
    lines = user.lines()
    assert lines["1-3"]["smooth"] and not lines["1-2"]["smooth"]

    (page := tmp_path / "graph.html").write_bytes(user.download("Interactive page"))
    user.page.goto(page.as_uri())
    assert user.page.evaluate("drawing.edges.map((edge) => edge.smooth)") == [
        line["smooth"] for line in lines.values()
    ]
    assert "7" in user.page.evaluate("(drawing.network.redraw(), drawing.labels)")
    assert user.page.evaluate("[...drawing.nodes.values()].map((node) => node.fill)") == seen[1]
    assert not user.errors
