"""A group keeps its colour and letter across layers, rules, pairs and edits."""

import random
from dataclasses import replace

import networkx as nx
import pytest

import gnn_core as gnn
from gnn_core.figures.palette import Palette
from gnn_core.figures.theme import EARLY_ROUNDS, GREY, PAINT_COLOURS, ClassColours
from gnn_core.formats.smiles import read_smiles
from gnn_core.graph import Graph, edits
from gnn_core.graph.examples import example
from gnn_core.graph.molecules import symbol_of
from gnn_core.graph.typed import read_typed
from ui.views.labels import class_swatches

SEEDS = range(40)


def sparse_graph(rng):
    size = rng.randint(8, 16)
    source = nx.random_labeled_tree(size, seed=rng.randrange(999))
    source.add_edges_from(rng.sample(range(size), 2) for _ in range(rng.randint(0, 2)))
    return Graph.from_networkx(source)


def edited(rng, graph):
    u, v = rng.sample(graph.names, 2)
    new = str(edits.next_number(graph))
    return rng.choice(
        [
            lambda: edits.connect(graph, [(u, v)]),
            lambda: edits.connect(edits.add_nodes(graph, [new]), [(u, new)]),
            lambda: edits.remove_edge(graph, *rng.choice(graph.named_edges())),
            lambda: edits.remove_nodes(graph, [min(u, v, key=graph.index)]),
        ]
    )()


def shown(palette, graphs, rounds, **rule):
    """For each round, the swatch of each group of the first graph. No two classes share one."""
    with palette.in_use(graphs[0]):
        colours = ClassColours(refinement := gnn.refine(graphs, rounds=rounds, **rule))
    result = []
    for round in range(rounds + 1):
        classes = refinement.after(round).tolist()
        swatches = [colours.at(round, index) for index in range(len(classes))]
        for part in zip(*swatches, strict=True):
            assert len({*zip(classes, part, strict=True)}) == len({*classes}) == len({*part})
        groups = {}
        for name, swatch in zip(graphs[0].names, swatches, strict=False):
            groups.setdefault(swatch, set()).add(name)
        result.append({frozenset(names): swatch for swatch, names in groups.items()})
    return result


def assert_agree(*pictures):
    """Returns how often a group came again."""
    seen, again = {}, 0
    for group, swatch in (item for rounds in pictures for each in rounds for item in each.items()):
        again += group in seen
        assert seen.setdefault(group, swatch) == swatch, sorted(group)
    return again


@pytest.mark.parametrize("seed", SEEDS)
def test_the_same_nodes_have_one_swatch_in_every_round_rule_and_pair(seed):
    rng, palette = random.Random(seed), Palette()
    graph, other = sparse_graph(rng), sparse_graph(rng)
    for _ in range(3):
        pages = [([graph], 1, {}), ([graph], 3, {}), ([graph, other], 5, {})]
        pages += [([graph], 2, {"layer": "gcn"}), ([graph], 3, {"aggregator": "mean"})]
        rng.shuffle(pages)
        pictures = [shown(palette, graphs, rounds, **rule) for graphs, rounds, rule in pages]
        assert all(map(assert_agree, pictures, pictures[1:]))
        graph = edited(rng, graph)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_edit_leaves_the_groups_that_it_does_not_change_alone(seed):
    rng, palette = random.Random(seed), Palette()
    graph = sparse_graph(rng)
    before = shown(palette, [graph], 2)
    for _ in range(4):
        after = shown(palette, [graph := edited(rng, graph)], 2)
        assert_agree(before[1:], after[1:])
        before = after


def test_a_group_that_loses_its_first_nodes_keeps_its_swatch_and_undo_restores_the_rest():
    palette, path = Palette(), read_typed("1-2-3-4-5-6-7")
    before = shown(palette, [path], 1)[1]
    after = shown(palette, [edits.connect(path, [("2", "4"), ("3", "5")])], 1)[1]
    assert after[frozenset("6")] == before[frozenset("23456")] != after[frozenset("2345")]
    assert shown(palette, [path], 1)[1] == before


def test_the_largest_part_of_a_group_keeps_its_swatch_along_a_long_path():
    rounds = shown(Palette(), [Graph.from_networkx(nx.path_graph(60))], EARLY_ROUNDS + 6)
    assert len({each[max(each, key=len)] for each in rounds[1:]}) == 1
    assert_agree(rounds)


def test_another_graph_starts_at_a_again():
    shown(palette := Palette(), [example("karate")], 3)
    assert shown(palette, [example("five")], 2) == shown(Palette(), [example("five")], 2)


@pytest.mark.parametrize("paint", [*PAINT_COLOURS][1:])
def test_paint_far_away_changes_no_group_but_one_that_looks_like_it(paint):
    palette, path = Palette(), Graph.from_networkx(nx.path_graph(20))
    path = edits.connect(edits.add_nodes(path, ["x", "y"]), [("x", "y")])
    before = shown(palette, [path], 7)[7]
    painted = replace(edits.paint(path, ["x"], paint), features="colours")
    after = shown(palette, [painted], 7)[7]
    for group in before.keys() - {frozenset("xy")}:
        assert (after[group] == before[group]) == (before[group].fill != PAINT_COLOURS[paint])


def test_no_letter_beside_an_atom_is_an_element():
    caffeine = read_smiles("CN1C=NC2=C1C(=O)N(C(=O)N2C)C")
    with (palette := Palette()).in_use(caffeine):
        swatches = [*class_swatches([*"uvwxyz"]).values()]
    swatches += shown(palette, [caffeine], 3)[3].values()
    assert len(swatches) == 21 and not any(symbol_of(swatch.letter) for swatch in swatches)


@pytest.mark.parametrize("seed", range(10))
def test_labels_keep_their_swatches_as_others_come_and_go_and_paint_agrees(seed):
    rng, palette, before = random.Random(seed), Palette(), {}
    for _ in range(8):
        labels = rng.choices("abcdefgh", k=5)
        graph = replace(example("five"), columns={"y": labels}, label_column="y")
        with palette.in_use(graph):
            after = class_swatches(labels)
        assert len({*after.values()}) == len(after) and after[""] == GREY
        assert all(after[name] == before[name] for name in after.keys() & before.keys())
        for name in set(labels):
            for paint in (p for p, fill in PAINT_COLOURS.items() if fill == after[name].fill):
                painted = edits.paint_labels(graph, ["1"], paint, palette.labels)
                assert painted.columns["y"][0] == name
        before = after


def test_nodes_that_are_drawn_as_one_are_grey_unless_they_look_alike():
    colours = ClassColours(gnn.refine(read_typed("1-2-3")))
    assert colours.shared(1, [0, 2]) == colours.at(1, 0) != GREY == colours.shared(1, [0, 1])


@pytest.mark.parametrize("seed", range(10))
def test_its_notes_give_another_palette_the_same_colours(seed):
    rng, palette, graph = random.Random(seed), Palette(), example("five")
    for _ in range(8):
        before = shown(palette, [graph := edited(rng, graph)], 2)
        assert shown(Palette(**palette.notes), [graph], 2) == before
