"""The network on which over-smoothing and over-squashing are shown."""

from gnn_core.nn.spec import ModelSpec

# Random weights would rescale the nodes at every layer, and hide what averaging does to them.
AVERAGING = ModelSpec("plain", aggregator="mean", include_self=True)
