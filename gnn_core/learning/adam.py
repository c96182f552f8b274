"""torch's fused Adam (Kingma and Ba 2015), called as a function.

The class `torch.optim.Adam` takes the same steps, but it imports torch's compiler, which costs a
second and 80 MB.
"""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adam import adam


class Adam:
    def __init__(
        self,
        parameters: Iterable[Tensor],
        rate: float,
        weight_decay: float = 0.0,
        decayed: Iterable[Tensor] = (),
    ) -> None:
        self.rate = rate
        self.state: dict[Tensor, dict[str, Tensor]] = {}  # under torch's names
        chosen = set(decayed)
        self._decays = {p: weight_decay if p in chosen else 0.0 for p in parameters}

    def zero_grad(self) -> None:
        for parameter in self._decays:
            parameter.grad = None

    @torch.no_grad()
    def step(self) -> None:
        for decay in set(self._decays.values()):
            group = (p for p, own in self._decays.items() if own == decay)
            gradients = {p: p.grad for p in group if p.grad is not None}
            states = [self._state_of(p) for p in gradients]
            adam(
                params=list(gradients),
                grads=list(gradients.values()),
                exp_avgs=[state["exp_avg"] for state in states],
                exp_avg_sqs=[state["exp_avg_sq"] for state in states],
                max_exp_avg_sqs=[],
                state_steps=[state["step"] for state in states],
                lr=self.rate,
                weight_decay=decay,
                fused=True,
                beta1=0.9,
                beta2=0.999,
                eps=1e-8,
                amsgrad=False,
                maximize=False,
            )

    def _state_of(self, parameter: Tensor) -> dict[str, Tensor]:
        if parameter not in self.state:
            self.state[parameter] = {
                "step": torch.zeros((), dtype=torch.float32),
                "exp_avg": torch.zeros_like(parameter),
                "exp_avg_sq": torch.zeros_like(parameter),
            }
        return self.state[parameter]
