"""Pictures of a graph show that graph, with its marks and with names that can be read."""

import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from gnn_core import Graph, computation_tree
from gnn_core.figures.drawing import RADIUS, Drawing, NodeStyle
from gnn_core.figures.graphs import canvas_picture, edge_paths, graph_picture, thumbnail
from gnn_core.figures.space import half_size
from gnn_core.figures.theme import ALERT, PAINT_COLOURS, ClassColours, series
from gnn_core.figures.trees import tree_picture
from gnn_core.graph import edits
from gnn_core.graph.examples import les_miserables
from gnn_core.graph.typed import read_typed
from gnn_core.words import short_names

PICTURES = {
    "export": lambda graph: canvas_picture(Drawing.of(graph)),
    "exercise": lambda graph: graph_picture(graph, None, 380, 170),
    "thumbnail": lambda graph: thumbnail([graph]),
}


def in_a_row(text):
    graph = read_typed(text)
    return graph.with_positions([[80 * int(name), 0] for name in graph.names])


def found(picture, tag):
    return ElementTree.fromstring(picture).findall(f".//{{*}}{tag}")


def numbers(element, *names):
    return [float(element.get(name)) for name in names]


def curves(picture):
    """Points along each edge that is drawn."""
    t, point = np.linspace(0, 1, 200), r"(-?[\d.]+ -?[\d.]+)"
    paths = "".join(path.get("d") for path in found(picture, "path") if path.get("fill") == "none")
    for texts in re.findall(f"M{point}(?:L|Q{point} ){point}", paths):
        start, *via, end = (complex(*map(float, text.split())) for text in texts if text)
        middle = via[0] if via else (start + end) / 2
        yield (1 - t) ** 2 * start + 2 * t * (1 - t) * middle + t**2 * end


@pytest.mark.parametrize("draw", PICTURES.values(), ids=PICTURES)
@pytest.mark.parametrize("text", ["1-2 2-3 1-3", "1-2-3-4-5-1", "1->2:2 1->3:5 3->1:1 2->3:1"])
def test_no_edge_passes_through_a_third_node_or_leaves_the_picture(draw, text):
    picture = draw(graph := in_a_row(text))
    x, y, radii = np.array([numbers(c, "cx", "cy", "r") for c in found(picture, "circle")]).T
    height = float(ElementTree.fromstring(picture).get("viewBox").split()[3])
    edges = list(curves(picture))
    assert len(edges) == graph.num_edges
    for points in edges:
        gaps = np.abs(points[:, None] - (x + 1j * y))
        others = np.delete(np.arange(len(x)), [gaps[0].argmin(), gaps[-1].argmin()])
        assert (gaps.min(axis=0) > radii)[others].all()
        assert ((points.imag > 0) & (points.imag < height)).all()


def test_an_edge_bows_only_when_it_must_and_to_the_free_side():
    points = np.array([[0.0, 0], [80, 0], [160, 0], [80, -40]])
    assert "Q" not in edge_paths(points, [(0, 1), (1, 2), (0, 3)], RADIUS)
    (curve,) = curves(f"<g>{edge_paths(points, [(0, 2)], RADIUS)}</g>")
    assert curve.imag.max() > RADIUS


def test_an_export_keeps_the_marks_of_the_canvas():
    painted = edits.paint(in_a_row("1-2 2-3"), ["1"], "green")
    drawing = Drawing.of(painted, [series(0), series(1), series(1)])
    pie = [("#111111", 0.25), ("#222222", 0.75)]
    nodes = [drawing.nodes[0], NodeStyle(series(1), marked=True), NodeStyle(series(1), pie=pie)]
    accents = {(0, 1): {"colour": "#333333"}, (0, 2): {"colour": "#444444", "dashes": True}}
    picture = canvas_picture(drawing._replace(nodes=nodes, accents=accents))
    colours = {
        circle.get(part) for circle in found(picture, "circle") for part in ("fill", "stroke")
    }
    assert {PAINT_COLOURS["green"], ALERT, "#111111", "#222222"} <= colours
    assert sorted(text.text for text in found(picture, "text")) == list("123ABB")
    dashed = {p.get("stroke"): "stroke-dasharray" in p.attrib for p in found(picture, "path")}
    assert dashed == {"#333333": False, "#444444": True, "currentColor": False}


@pytest.mark.parametrize(("draw", "least"), [(PICTURES["export"], 70), (graph_picture, 30)])
def test_the_names_of_les_miserables_do_not_overprint(draw, least):
    boxes = [
        (*numbers(text, "x", "y"), half_size(text.text, *numbers(text, "font-size")))
        for text in found(draw(les_miserables()), "text")
    ]
    assert len(boxes) >= least
    for (x, y, half), (other_x, other_y, other) in combinations(boxes, 2):
        reach = 0.99 * (half + other)
        assert abs(x - other_x) >= reach.real or abs(y - other_y) >= reach.imag


def test_shortened_names_stay_distinct():
    generator = np.random.default_rng(0)
    for _ in range(300):
        names = {
            "".join(generator.choice(list("a1 …"), size)) for size in generator.integers(9, size=6)
        }
        most = int(generator.integers(1, 7))
        short = short_names(names, most)
        assert len(set(short.values())) == len(names)
        assert all(short[name] == name for name in names if len(name) <= most)


def test_ten_people_can_be_told_apart_in_a_tree():
    tree = computation_tree(
        Graph.from_edges(("Ann", f"Person {n}") for n in range(1, 11)), "Ann", 1
    )
    picture = tree_picture(tree, ClassColours(tree.forest.refinement), width=700, fold=False)
    leaves = [text.text for text in found(picture, "text") if "…" in text.text]
    assert [leaf.split("…")[1] for leaf in leaves] == [str(n) for n in range(1, 11)]
