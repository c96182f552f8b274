"""Φ(Σ f(x)) learning to give every small multiset a number of its own (Zaheer et al. 2017)."""

from functools import cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import torch

from gnn_core.graph.columns import Floats
from gnn_core.graph.examples import sketch
from gnn_core.learning.adam import Adam
from gnn_core.nn.aggregators import pool
from gnn_core.nn.blocks import MLP, seeded
from gnn_core.nn.gnn import embed
from gnn_core.nn.spec import AGGREGATORS, ModelSpec
from gnn_core.nn.trace import Step

ELEMENTS = (1, 2, 3)
MULTISETS = [bag for size in (1, 2, 3) for bag in combinations_with_replacement(ELEMENTS, size)]
FRAMES, STEPS_PER_FRAME = 30, 10


class Injection(NamedTuple):
    fixed: dict[str, Floats]  # [multisets], under each aggregator on the raw numbers
    learned: Floats  # [frames, multisets]
    f: Floats  # [frames, elements]


@cache
def learn_injection() -> Injection:
    """f and Φ start as the identity, so the first frame is the raw sum with all its collisions."""
    x = torch.tensor([[float(element)] for bag in MULTISETS for element in bag])
    bags = torch.tensor([number for number, bag in enumerate(MULTISETS) for _ in bag])
    fixed = {how: pool(x, bags, len(MULTISETS), how)[:, 0] for how in AGGREGATORS}
    # Each multiset's target is a number of its own, evenly spaced in the order of the raw sums.
    order = sorted(range(len(MULTISETS)), key=lambda n: (sum(MULTISETS[n]), len(MULTISETS[n])))
    targets = torch.linspace(1, float(fixed["sum"].max()), len(order))[
        torch.tensor(order).argsort()
    ]

    generator = seeded(0)
    f, phi = (_Bend(generator) for _ in range(2))
    optimiser = Adam([*f.parameters(), *phi.parameters()], rate=0.01)
    outputs, codes = [], []
    for step in range(FRAMES * STEPS_PER_FRAME + 1):
        output = phi(pool(f(x), bags, len(MULTISETS), "sum"))[:, 0]
        if step % STEPS_PER_FRAME == 0:
            outputs.append(output.detach())
            codes.append(f(x[: len(ELEMENTS)]).detach()[:, 0])
        optimiser.zero_grad()
        (output - targets).square().mean().backward()
        optimiser.step()
    arrays = {str(how): values.double().numpy() for how, values in fixed.items()}
    return Injection(arrays, *(torch.stack(each).double().numpy() for each in (outputs, codes)))


class _Bend(torch.nn.Module):
    """x + MLP(x), with the MLP silent at first."""

    def __init__(self, generator: torch.Generator) -> None:
        super().__init__()
        self.mlp = MLP("", 1, 16, "tanh", generator)
        self.out = torch.nn.Parameter(torch.zeros(16, 1))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x + self.mlp(x - 2) @ self.out


def edge_totals(eps: float) -> Floats:
    """What a GIN layer hands to Φ at the two ends of an edge between two one-hot colours."""
    run = embed(sketch("1-2", colours="rb"), ModelSpec("gin", 1, eps=eps, input_mlp=False))
    phi = next(step for step in run.traces[0].steps if isinstance(step, Step) and step.term == "Φ")
    return phi.inputs[0].numpy()
