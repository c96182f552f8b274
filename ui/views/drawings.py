"""A drawing as assets/web/drawing.js takes it, for the canvas and for the interactive page."""

from typing import Any

from gnn_core.figures.atoms import atom_labels
from gnn_core.figures.drawing import LONGEST_NAME, RADIUS, Drawing, NodeStyle
from gnn_core.figures.edge_styles import MOST_LABELLED, EdgeStyle
from gnn_core.figures.graphs import line_sample
from gnn_core.figures.markup import el, join
from gnn_core.figures.theme import ink_on
from gnn_core.graph.edge_text import typed_values, write_value
from gnn_core.words import short_names


def style_data(style: NodeStyle) -> dict[str, Any]:
    """Marks that a node does not have are left out."""
    (fill, letter), plain = style.swatch, NodeStyle(style.swatch)._asdict()
    marks = {name: mark for name, mark in style._asdict().items() if mark != plain[name]}
    return {"fill": fill, "ink": ink_on(fill), "letter": letter, **marks}


def drawing_data(drawing: Drawing, legend: Any = None) -> dict[str, Any]:
    """`legend` is markup that joins the key to the edges."""
    graph, lines = drawing.graph, drawing.lines(drawing.positions, RADIUS)
    names, atoms, short = graph.names, atom_labels(graph), short_names(graph.names, LONGEST_NAME)
    nodes = [
        {"name": name, "x": x, "y": y, **style_data(style)}
        | ({"atom": atoms[index]} if atoms else {})
        | ({"short": short[name]} if short[name] != name else {})
        for index, (name, (x, y), style) in enumerate(
            zip(names, drawing.positions.tolist(), drawing.nodes, strict=True)
        )
    ]
    styles = [line.style for line in lines[: graph.num_edges]]
    valued = graph.edge_features or any(style != EdgeStyle() for style in styles)
    values = zip(styles, typed_values(graph), strict=True) if valued else ()
    samples = (
        el("span", style and el("svg", line_sample(style), width=26, height=10), text)
        for style, text in drawing.scale.key(graph)
    )
    return {
        "nodes": nodes,
        "edges": graph.edges.tolist(),
        "directed": graph.directed,
        # How each edge looks, where that is not plain, and its value as it would be typed.
        "edgeValues": [
            {name: part for name, part in style._asdict().items() if part}
            | {"text": write_value(value)}
            for style, value in values
        ],
        "edgeStyles": [[names[u], names[v], style] for (u, v), style in drawing.accents.items()],
        "bows": [[*(names[end] for end in line.ends), line.bow] for line in lines if line.bow],
        "allLabelled": graph.num_edges <= MOST_LABELLED,
        "key": str(join(samples, legend)),
    }
