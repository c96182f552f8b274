"""What a program has to load. Each case runs in a new Python."""

import subprocess
import sys

import pytest

HEAVY = {"torch", "torch._dynamo", "plotly", "streamlit", "pandas", "IPython"}
READ_AND_REFINE = """
import gnn_core as gnn
graph = gnn.read_graph(b"source,target\\na,b\\nb,c\\n")
assert gnn.refine(graph).counts == (1, 2) and gnn.census([graph, graph], "mean") == 1
results = graph, gnn.refine(graph), gnn.compare(graph, graph), gnn.computation_tree(graph, "a")
assert all("<img" in result._repr_html_() for result in results)
"""
TRAIN = """
from gnn_core import *
epochs = list(train(Graph.from_edges(["ab", "bc"]), Task("node", split="none"), epochs=1))
assert "<img" in epochs[0].model._repr_html_()
"""
HELP = """
from contextlib import suppress
from gnn_core.cli import main
with suppress(SystemExit):
    main(["--help"])
"""


def loaded_by(code):
    command = [sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return set(output.splitlines()[-1].split())


@pytest.mark.parametrize(
    ("code", "expected"),
    [(READ_AND_REFINE, set()), (HELP, set()), (TRAIN, {"torch"})],
    ids=["reading and refining", "--help", "every name, and training"],
)
def test_only_what_is_needed_is_loaded(code, expected):
    assert loaded_by(code) & HEAVY == expected
