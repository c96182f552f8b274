from . import experiment, formats, saving
from .auditing.audit import audit
from .auditing.report import Report
from .errors import InputError
from .expressiveness.isomorphism import Sameness, isomorphic, symmetric
from .expressiveness.kernel import wl_kernel, wl_kernel_matrix
from .expressiveness.methods import census
from .expressiveness.refinement import Refinement, refine
from .expressiveness.search import find_pair
from .expressiveness.trees import Tree, computation_tree
from .expressiveness.verdicts import Verdict, compare, compare_nodes
from .formats import read_graph, read_graphs
from .formats.smiles import read_smiles
from .graph import Graph
from .launching.app import open_app
from .learning.ceiling import baseline, ceiling
from .learning.clustering import diffpool
from .learning.datasets import dataset
from .learning.evaluation import Diverged, Epoch
from .learning.explanation import Explanation, explain
from .learning.history import best_epoch
from .learning.link_splits import EdgeSplit, split_edges
from .learning.model import Model
from .learning.problem import prepare
from .learning.splits import Split, given_split, split_nodes
from .learning.task import Task
from .learning.training import train
from .nn.aggregators import aggregate
from .nn.gnn import Run, embed
from .nn.layers import add_layers
from .nn.layers.base import Layer
from .nn.pooling import Hierarchy, Stage, hierarchical_pool
from .nn.spec import ModelSpec, Rule
from .pyg.data import to_pyg
from .pyg.from_data import from_pyg

__all__ = [
    "Diverged",
    "EdgeSplit",
    "Epoch",
    "Explanation",
    "Graph",
    "Hierarchy",
    "InputError",
    "Layer",
    "Model",
    "ModelSpec",
    "Refinement",
    "Report",
    "Rule",
    "Run",
    "Sameness",
    "Split",
    "Stage",
    "Task",
    "Tree",
    "Verdict",
    "add_layers",
    "aggregate",
    "audit",
    "baseline",
    "best_epoch",
    "ceiling",
    "census",
    "compare",
    "compare_nodes",
    "computation_tree",
    "dataset",
    "diffpool",
    "embed",
    "experiment",
    "explain",
    "find_pair",
    "formats",
    "from_pyg",
    "given_split",
    "hierarchical_pool",
    "isomorphic",
    "open_app",
    "prepare",
    "read_graph",
    "read_graphs",
    "read_smiles",
    "refine",
    "saving",
    "split_edges",
    "split_nodes",
    "symmetric",
    "to_pyg",
    "train",
    "wl_kernel",
    "wl_kernel_matrix",
]
