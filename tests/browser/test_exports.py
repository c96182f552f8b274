"""What is exported is what the canvas shows."""

from xml.etree import ElementTree


def test_exports_have_the_canvas_at_the_stop_on_show(new_user, tmp_path):
    user = new_user().open("wl").tool("Clear").settle()
    for across in (0.2, 0.5, 0.8):
        user.click((across, 0.5))
    user.type("Edges", "1-2:7 2-3 1-3").press("Share")
    user.page.get_by_role("tab", name="Export the graph").click()
    picture = user.page.get_by_role("dialog").locator("svg.picture")
    seen = []
    for stop in (1, 0):
        nodes = user.scrub(stop).settle().nodes().values()
        svg = ElementTree.fromstring(picture.evaluate("(svg) => svg.outerHTML"))
        fills = [circle.get("fill") for circle in svg.findall(".//{*}circle")]
        assert fills == [node["fill"] for node in nodes]
        seen.append(fills)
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
