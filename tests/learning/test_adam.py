"""Our call of torch's Adam, against its class."""

import copy

import pytest
import torch
from torch import nn

from gnn_core.learning.adam import Adam


@pytest.mark.parametrize("decay", [0.0, 0.1])
def test_every_step_is_torchs_to_the_last_bit(decay):
    ours = nn.ModuleList(nn.Linear(3, 3) for _ in range(3))
    theirs = copy.deepcopy(ours)
    adam = Adam(ours.parameters(), 0.01, decay, ours[0].parameters())
    groups = [
        {"params": theirs[0].parameters(), "weight_decay": decay},
        {"params": theirs[1:].parameters()},
    ]
    oracle = torch.optim.Adam(groups, 0.01, fused=True)
    for step, x in enumerate(torch.randn(12, 5, 3)):
        adam.rate = 0.1 / (1 + step)
        for group in oracle.param_groups:
            group["lr"] = adam.rate
        for layers, optimiser in ((ours, adam), (theirs, oracle)):
            optimiser.zero_grad()
            # Every layer sits out some steps, and then has no gradient.
            layers[step % 3](layers[1](x) if step % 2 else x).square().sum().backward()
            optimiser.step()
        assert all(map(torch.equal, ours.parameters(), theirs.parameters()))
