"""Attention: each message gets a score, and each node turns its scores into weights.

`one_step` changes no result. It notes each call, so that the pages can show the working.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from gnn_core.nn.edges import Edges
from gnn_core.nn.trace import MessageStep, PerMessage, Sent, Shared, Step, one_step

SLOPE = 0.2  # LeakyReLU multiplies a negative score by this


def _score_step(
    a: Tensor, z: Tensor, edges: Edges, a_edge: Tensor | None = None, *, output: Tensor
) -> MessageStep:
    a_receiver, a_sender = map(Shared, a)
    expression: list[Any] = [z, "·", a_receiver, "+", Sent(z), "·", a_sender]
    if a_edge is not None:
        expression += ["+", PerMessage(edges.features_with_mean_loops), "·", Shared(a_edge)]
    return MessageStep("a", "Score of each message", tuple(expression), edges, output)


@one_step(_score_step)
def score(a: Tensor, z: Tensor, edges: Edges, a_edge: Tensor | None = None) -> Tensor:
    """z_v · a_receiver + z_u · a_sender + e_uv · a_edge for each message: → [messages]."""
    # Each half depends on one node, so it is worked out once and not for every message.
    as_receiver, as_sender = a @ z.T  # [nodes] each
    scores = edges.at_receivers(as_receiver) + edges.at_senders(as_sender)
    return (
        scores if a_edge is None else scores + edges.features_with_mean_loops.to(z.dtype) @ a_edge
    )


def _leaky_relu_step(scores: Tensor, edges: Edges, output: Tensor) -> MessageStep:
    return MessageStep("LeakyReLU", "LeakyReLU", ("LeakyReLU", PerMessage(scores)), edges, output)


@one_step(_leaky_relu_step)
def leaky_relu(scores: Tensor, edges: Edges) -> Tensor:
    """Without this bend, the receiver's half of the score would cancel in the softmax."""
    return functional.leaky_relu(scores, SLOPE)


def _softmax_step(scores: Tensor, edges: Edges, output: Tensor) -> MessageStep:
    return MessageStep("softmax", "Softmax", ("softmax", PerMessage(scores)), edges, output)


@one_step(_softmax_step)
def softmax(scores: Tensor, edges: Edges) -> Tensor:
    """exp(score) / Σ exp(score), over the messages that reach each node."""
    return edges.softmax(scores)


def _part_step(z: Tensor, head: slice, output: Tensor) -> Step:
    return Step("head", f"Part for head {head.stop // output.shape[1]}", ("part of", z), output)


@one_step(_part_step)
def _part(z: Tensor, head: slice) -> Tensor:
    return z[:, head]


def each_head(z: Tensor, width: int) -> Iterator[tuple[slice, Tensor]]:
    """Each head's columns, and those columns of z. A single head has them all."""
    starts = range(0, z.shape[1], width)
    for start in starts:
        head = slice(start, start + width)
        yield head, z if len(starts) == 1 else _part(z, head)


@one_step(lambda sums, output: Step("heads", "Mean of the heads", ("mean", *sums), output))
def _mean(sums: list[Tensor]) -> Tensor:
    return torch.stack(sums).mean(dim=0)


def mean_of_heads(sums: list[Tensor]) -> Tensor:
    return sums[0] if len(sums) == 1 else _mean(sums)
