"""The working on Computation trees, recomputed from nothing but the text that the page shows."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

import gnn_core as gnn
from gnn_core import Graph, ModelSpec
from gnn_core.figures.theme import ClassColours
from gnn_core.figures.trees import tree_picture
from gnn_core.graph.examples import example
from gnn_core.nn.layers import LAYERS, layer_class
from ui.views.arithmetic import arithmetic

X = {"x": [-2, 0.5, 3, 1, -1], "y": [1, 2, -3, 0.25, 4]}
GRAPH = Graph.from_edges(["12", "15", "25", "45", "34", "44"], columns=X).with_feature_columns([*X])
SPECS = [
    *(ModelSpec(k, 2, 3, how, "tanh") for k in LAYERS for how in layer_class(k).aggregators),
    ModelSpec("sage", 2, 3, "max", transform_first=True),
    ModelSpec("gin", 2, 3, batch_norm=True),
]
FUNCTIONS = {
    "ReLU": lambda h: np.maximum(h, 0),
    "tanh": np.tanh,
    "LeakyReLU": lambda h: np.where(h < 0, 0.2 * h, h),
    "softmax": lambda h: np.exp(h) / np.exp(h).sum(),
    "batch norm": lambda h: h,  # its scale and shift are written out
}


def text(element):
    return "".join(element.itertext())


def numbers(written):
    found = re.findall(r"-?\d[\d.]*(?:e-?\d+)?", written.replace("−", "-"))
    return np.array(found, dtype=float)


def of_class(element, name):
    return element.findall(f".//*[@class='{name}']")


def value(part):
    if part.tag != "table":
        return numbers(text(part))[0] if len(numbers(text(part))) else text(part)
    rows = np.array([[numbers(text(td))[0] for td in tr.iter("td")] for tr in part.iter("tr")])
    return rows[:, 0] if rows.shape[1] == 1 else rows


def evaluate(parts):
    if isinstance(parts[0], str):
        return FUNCTIONS[parts[0]](evaluate(parts[1:]))
    for at, symbol in enumerate(parts):
        if isinstance(symbol, str) and symbol == "+":
            return evaluate(parts[:at]) + evaluate(parts[at + 1 :])
    if len(parts) == 1:
        return parts[0]
    left, symbol, right = parts
    return {"·": np.dot, "⊙": np.multiply}[symbol](left, right)


def assert_agree(ours, shown):
    """Only three digits are shown."""
    np.testing.assert_allclose(ours, shown, atol=0.015 * max(1, np.abs(shown).max()))


def working(spec, node, layer):
    run = gnn.embed(GRAPH, spec, seed=1)
    return ElementTree.fromstring(arithmetic(run, GRAPH, node, layer))


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.name)
@pytest.mark.parametrize(("node", "layer"), [(2, 1), (3, 1), (2, 2)])
def test_the_cards_add_up_and_the_formula_names_them_all(spec, node, layer):
    page, biases = working(spec, node, layer), 0
    cards, (formula,) = of_class(page, "card"), of_class(page, "formula")
    for card in cards:
        term = card.get("data-term")
        if term == "messages":
            rows = card.findall(".//tbody/tr")
            times = [
                int(text(row.find(".//b")).split()[0]) if row.findall(".//b") else 1 for row in rows
            ]
            messages = np.repeat([numbers(text(row[-1])) for row in rows], times, axis=0)
        elif term == "aggregate":
            how = of_class(card, "card-title")[0].text.lower()
            result = value(card.find(".//table"))
            assert_agree(getattr(np, how)(messages, axis=0), result)
        for equation in of_class(card, "equation"):
            *parts, shown = map(value, equation)
            # A card with only a result applies its term to the result before it.
            assert_agree(evaluate(parts[:-1] or [term, result]), result := shown)
            # A linear map's own bias has no card, so it could go missing from the formula.
            biases += term.startswith("W") and "+" in map(text, equation)
    assert_agree(result, numbers(text(of_class(page, "result")[0])))
    marked = {term.get("data-term") for term in formula.findall(".//*[@data-term]")}
    assert marked == {card.get("data-term") for card in cards}
    has_bias_card = any("Bias" in text(card) for card in cards)
    assert text(formula).count("+b") == biases + has_bias_card


def test_attention_leads_from_the_vectors_to_each_messages_weight():
    page = working(ModelSpec("gat", 1, 3), GRAPH.index(5), 1)
    cards = {card.get("data-term"): card for card in of_class(page, "card")}
    score, (alphas,) = (
        [*map(value, of_class(cards[term], "equation")[0])] for term in ("a", "softmax")
    )
    assert_agree(evaluate(["softmax", "LeakyReLU", *score[:-2]]), alphas)
    assert len(set(alphas)) == 4  # equal weights would prove little
    rows = cards["messages"].findall(".//tbody/tr")
    assert [f"node {text(name)[:-1]}" for name in cards["a"].iter("th")] == [
        text(r[0]) for r in rows
    ]
    for row, sent, alpha in zip(rows, score[4], alphas, strict=True):
        assert numbers(text(row[-2])) == alpha
        assert_agree(alpha * sent, numbers(text(row[-1])))


def test_a_fold_names_the_nodes_that_it_stands_for():
    tree = gnn.computation_tree(example("five"), 5, depth=1)
    picture = tree_picture(tree, ClassColours(tree.forest.refinement))
    assert ">1,2,4<" in picture and ">×3<" in picture and "Each of nodes 1, 2 and 4" in picture
