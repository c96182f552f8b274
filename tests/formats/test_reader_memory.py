"""Reading a table takes little more than the table, and leaves none of it behind."""

import tracemalloc
from unittest.mock import patch

import numpy as np
import pytest

from gnn_core.formats import AmbiguousTable, read_graph, tables
from gnn_core.graph.repeats import merge_repeats


def test_a_question_about_spellings_parses_the_file_once():
    parsing = patch.object(tables, "read_tables", wraps=tables.read_tables)
    with parsing as parse, pytest.raises(AmbiguousTable, match="the same node"):
        read_graph(b"source,target\nANN,bob\nann,cy\ndee,ann\n")
    assert parse.call_count == 1


def test_a_graph_holds_none_of_its_files_cells():
    sheets = tables.read_tables(b"source,target\nann,bob\nbob,cy\n", None, lambda row: False)
    with patch.object(tables, "read_tables", return_value=sheets):
        graph = read_graph(b"read,already")
    cells = {id(cell) for row in sheets[""].rows for cell in row}
    assert graph.names == ("ann", "bob", "cy") and cells.isdisjoint(map(id, graph.names))


def test_merging_repeats_makes_no_object_for_each_edge():
    edges = np.random.default_rng(0).integers(5000, size=(10_000, 2))
    edges = np.concatenate([edges, edges[:, ::-1]])
    tracemalloc.start()
    merge_repeats(edges, 5000, False, {}, None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150 * len(edges)  # in bytes; tuples would take 260


@pytest.mark.parametrize(
    ("rows", "weights"),
    [
        ("a,b,2,x b,c,,y c,b,,y b,a,2,x", [2, 1]),
        ("a,b,2,x b,c,3,y c,b,3,x b,a,2,y", [4, 6]),
        ("a,b,2,x b,c,3,y c,b,2,y b,a,3,x", [5, 5]),
    ],
)
def test_an_edge_is_its_mirror_image_only_if_all_their_values_agree(rows, weights):
    graph = read_graph("\n".join(["source,target,weight,kind", *rows.split()]).encode())
    assert graph.edge_columns["weight"].tolist() == weights
