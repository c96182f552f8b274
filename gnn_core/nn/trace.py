"""A layer's working. Pictures draw only from this, and recompute nothing.

A layer's `forward` is just its equation. `record` runs it and notes each operation on the nodes'
vectors: our building blocks announce themselves, and torch reports the arithmetic between them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, NamedTuple, ParamSpec

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils.weak import WeakIdKeyDictionary

from gnn_core.nn.edges import Edges
from gnn_core.nn.spec import LayerAggregator

Arguments = ParamSpec("Arguments")


class Shared(NamedTuple):
    """Numbers that are the same for every node, such as a matrix of weights."""

    values: Tensor


class Step(NamedTuple):
    """One operation that every node does to its own vectors."""

    term: str  # its symbol in the layer's formula, such as "W" or "σ"
    title: str
    expression: tuple[str | Shared | Tensor, ...]  # as written; a Tensor has a row for each node
    output: Tensor  # [nodes, out]

    @property
    def inputs(self) -> list[Tensor]:
        return [part for part in self.expression if isinstance(part, Tensor)]

    def at(self, node: int) -> list[str | Tensor]:
        """The expression, with this node's own numbers in it."""
        return [
            part
            if isinstance(part, str)
            else part.values
            if isinstance(part, Shared)
            else part[node]
            for part in self.expression
        ]


class Sent(NamedTuple):
    """The nodes' vectors, of which each message takes its sender's."""

    values: Tensor  # [nodes, d]


class PerMessage(NamedTuple):
    """Numbers for each message, such as its score."""

    values: Tensor  # [messages, …]


class MessageStep(NamedTuple):
    """One operation on each message, on the way to its weight or to what it carries."""

    term: str
    title: str
    expression: tuple[str | Shared | Sent | PerMessage | Tensor, ...]  # a Tensor is the receiver's
    edges: Edges
    output: Tensor  # [messages, …]

    @property
    def inputs(self) -> list[Tensor]:
        parts = (part for part in self.expression if not isinstance(part, str | Shared))
        return [part if isinstance(part, Tensor) else part.values for part in parts]

    def at(self, node: int) -> list[str | Tensor | PerMessage]:
        """The whole equation, with a row for each message that reaches this node."""
        span = self.edges.reaching(node)

        def numbers(part: str | Shared | Sent | PerMessage | Tensor) -> str | Tensor | PerMessage:
            match part:
                case Sent(values):
                    return PerMessage(values[self.edges.senders[span]])
                case PerMessage(values):
                    return PerMessage(values[span])
                case Shared(values):
                    return values
            return part if isinstance(part, str) else part[node]

        return [numbers(part) for part in (*self.expression, "=", PerMessage(self.output))]


class Inbox(NamedTuple):
    """Some messages, such as those that reach one node."""

    senders: Tensor  # [messages]
    edge_ids: Tensor | None  # [messages]: the graph's edges that they came along
    weights: Tensor | None  # [messages]
    weight_parts: dict[str, Tensor]  # [messages] each: what the weights were made from
    messages: Tensor  # [messages, d]


class Aggregation(NamedTuple):
    """The step in which every node gathers its neighbours' vectors."""

    sent: Tensor | PerMessage  # [nodes, d], unless each message was made on its own
    edges: Edges  # those really used, with their self-loops and weights
    aggregator: LayerAggregator
    output: Tensor  # [nodes, d]

    @property
    def inputs(self) -> list[Tensor]:
        return [self.sent.values if isinstance(self.sent, PerMessage) else self.sent]

    def inbox(self, node: int) -> Inbox:
        return self.messages(self.edges.reaching(node))

    def messages(self, span: slice | Tensor) -> Inbox:
        """They are derived when asked for, so that keeping the working costs little."""
        edges = self.edges
        senders, ids = edges.senders[span], None if edges.ids is None else edges.ids[span]
        sent = self.sent.values[span] if isinstance(self.sent, PerMessage) else self.sent[senders]
        if edges.weights is None:
            return Inbox(senders, ids, None, {}, sent)
        weights = edges.weights[span]
        parts = {name: values[span] for name, values in edges.weight_parts.items()}
        return Inbox(senders, ids, weights, parts, sent * weights[:, None])


AnyStep = Step | MessageStep | Aggregation


class LayerTrace(NamedTuple):
    formula: str  # see Layer.formula
    titles: Mapping[str, str]  # by term, where the layer has a better one than the step's own
    input: Tensor  # [nodes, in]
    steps: Sequence[AnyStep]  # in the order in which they ran
    output: Tensor  # [nodes, out]

    @property
    def aggregations(self) -> list[Aggregation]:
        return [step for step in self.steps if isinstance(step, Aggregation)]

    def inbox(self, node: int) -> Inbox:
        return self.aggregations[0].inbox(node)

    @property
    def keeps_own(self) -> bool:
        """Whether a node's old vector gets into its new one by another way than as a message."""
        affected = {id(self.input)}
        for step in self.steps:
            # A step without inputs came by a way that we could not follow.
            if isinstance(step, Step) and (affected & {*map(id, step.inputs)} or not step.inputs):
                affected.add(id(step.output))
        return id(self.output) in affected

    def sent_in(self, step: Step) -> Aggregation | None:
        """The aggregation whose messages this step helps to make, if any."""
        affected = {id(step.output)}
        for later in self.steps:
            if affected & set(map(id, later.inputs)):
                if isinstance(later, Aggregation):
                    return later
                affected.add(id(later.output))
        return None


def record(
    forward: Callable[[Tensor, Edges], Tensor], h: Tensor, edges: Edges
) -> tuple[Tensor, list[AnyStep]]:
    with_gradients = torch.is_grad_enabled()
    # In inference mode, torch would not count the writes to a tensor.
    with torch.inference_mode(False), torch.set_grad_enabled(with_gradients):
        recorder = _Recorder(h)
        token = _active.set(recorder)
        try:
            with recorder:
                output = forward(recorder.input, edges)
        finally:
            _active.reset(token)
        return recorder.finish(output), recorder.steps


def one_step(
    describe: Callable[..., AnyStep],
) -> Callable[[Callable[Arguments, Tensor]], Callable[Arguments, Tensor]]:
    """Make a function one step of the working. `describe` gets its arguments, and `output`."""

    def decorate(function: Callable[Arguments, Tensor]) -> Callable[Arguments, Tensor]:
        @wraps(function)
        def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Tensor:
            if (recorder := _active.get()) is None:
                return function(*arguments, **keywords)
            with unrecorded():  # what it does inside is no step of its own
                output = function(*arguments, **keywords)
                recorder.add(describe(*arguments, **keywords, output=output))
            return output

        return call

    return decorate


@contextmanager
def unrecorded() -> Iterator[None]:
    token = _active.set(None)
    try:
        yield
    finally:
        _active.reset(token)


# Each user of a server is a thread, and each thread has its own.
_active: ContextVar[_Recorder | None] = ContextVar("recorder", default=None)

_OPERATORS = {
    "add": ("+", "Add"),
    "sub": ("−", "Subtract"),
    "mul": ("·", "Scale"),
    "div": ("/", "Divide"),
    "pow": ("^", "Power"),
}
_REVERSED = {"rsub": "sub", "rdiv": "div", "rpow": "pow"}  # as in 1 − h
_TRANSPOSES = {"get", "t", "transpose", "permute"}  # "get" reads an attribute, as in h.T
_PRODUCTS = {"matmul", "mm", "linear"}


class _Copy(NamedTuple):
    values: Tensor
    version: int  # torch counts the writes to a tensor, including those through its views


class _Recorder(TorchFunctionMode):
    """Steps hold copies, because `forward` may go on to overwrite a tensor, as in `out += h`."""

    def __init__(self, h: Tensor) -> None:
        self.steps: list[AnyStep] = []
        self._nodes, self.input = len(h), h.clone()  # h itself is the last layer's working
        # The latest copy of each tensor that is known to have a row for each node.
        self._copies = WeakIdKeyDictionary({self.input: _Copy(h, self.input._version)})
        self._per_message = WeakIdKeyDictionary()  # copies of those with a row for each message
        self._last_written: dict[int, Tensor] = {}  # by the address that views share

    def add(self, step: AnyStep) -> None:
        """A step that a building block announced."""
        if isinstance(step, Aggregation):
            self._append(step._replace(sent=self._copied(step.sent)))
        elif isinstance(step, MessageStep):  # its output's rows are not the nodes
            copies = tuple(map(self._copied, step.expression))
            self._per_message[step.output] = output = step.output.clone()
            self.steps.append(step._replace(expression=copies, output=output))
        elif not step.inputs or any(each in self._copies for each in step.inputs):
            parts = (self._read(p) if isinstance(p, Tensor) else p for p in step.expression)
            self._append(step._replace(expression=tuple(parts)))

    def finish(self, output: Tensor) -> Tensor:
        """The working ends with the output, even if that came by a way that we cannot follow."""
        output = self._read(output)
        if not self.steps or self.steps[-1].output is not output:
            self.steps.append(Step("result", "Result", ("h′",), output))
        return output

    def __torch_function__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        name, kwargs = func.__name__.strip("_"), kwargs or {}
        if _active.get() is not self:
            return func(*args, **kwargs)
        operands = _tensors([*args, *kwargs.values()])
        if not any(t in self._copies for t in operands) or _moves_rows(name, operands):
            return func(*args, **kwargs)

        before = {id(t): _Copy(self._read(t), _version(t)) for t in operands}
        result = func(*args, **kwargs)
        for output in _tensors([args[0] if name == "setitem" else result]):
            old = before.get(id(output))  # an operand comes back overwritten, or as it was
            if output.shape[:1] != (self._nodes,) or (old and old.version == _version(output)):
                continue
            parts = {id(t): self._part(t, before[id(t)].values, name, output) for t in operands}
            self._append(_operation(name, args, kwargs, parts, output))
            if old:
                self._last_written[_address(output)] = self.steps[-1].output
        return result

    def _part(self, operand: Tensor, values: Tensor, name: str, output: Tensor) -> Tensor | Shared:
        """A column of degrees has a row for each node. A matrix of weights only seems to."""
        lines_up = operand.ndim == output.ndim and len(operand) == self._nodes
        per_node = operand in self._copies or (lines_up and name not in _PRODUCTS)
        return values if per_node else Shared(values)

    def _append(self, step: Step | Aggregation) -> None:
        output, copy = step.output, self._copies.get(step.output)
        if copy is None or copy.version != _version(output):
            self._copies[output] = copy = _Copy(output.clone(), _version(output))
        self.steps.append(step._replace(output=copy.values))

    def _copied(self, part: Any) -> Any:
        if isinstance(part, PerMessage):
            kept = self._per_message.get(part.values)
            unchanged = kept is not None and torch.equal(kept, part.values)
            return PerMessage(kept if unchanged else part.values.clone())
        if isinstance(part, Sent):
            return Sent(self._read(part.values))
        return self._read(part) if isinstance(part, Tensor) else part

    def _read(self, tensor: Tensor) -> Tensor:
        """Its values now, in a copy that nothing will overwrite."""
        if (copy := self._copies.get(tensor)) is None:
            return tensor.clone()
        if copy.version != _version(tensor) and not torch.equal(copy.values, tensor):
            part = self._last_written.get(_address(tensor))  # as in out[:, :2].relu_()
            expression = (copy.values, "overwritten", *(() if part is None else ("with", part)))
            self._append(Step("in place", "Changed in place", expression, tensor))
        return self._copies[tensor].values


def _version(tensor: Tensor) -> int:
    return 0 if tensor.is_inference() else tensor._version  # `forward` cannot write to those


def _address(tensor: Tensor) -> int:
    return tensor.untyped_storage().data_ptr()


def _tensors(values: Iterable[Any]) -> list[Tensor]:
    """Also those in a list, such as `cat` takes and `chunk` gives."""
    flat = (each for v in values for each in (v if isinstance(v, list | tuple) else [v]))
    return [each for each in flat if isinstance(each, Tensor)]


def _moves_rows(name: str, operands: list[Tensor]) -> bool:
    """The rows of h.T or h[senders] are not the nodes, even when they are just as many."""
    return name in _TRANSPOSES or any(t.ndim == 1 and t.dtype == torch.int64 for t in operands)


def _operation(
    name: str,
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    parts: Mapping[int, Tensor | Shared],  # by the id of each tensor among the arguments
    output: Tensor,
) -> Step:
    if name in _REVERSED:
        name, args = _REVERSED[name], args[::-1]
    if name in _OPERATORS and len(args) == 2 and not kwargs:
        left, right = (
            parts[id(a)] if id(a) in parts else Shared(torch.tensor(a, dtype=torch.float64))
            for a in args
        )
        return _arithmetic(*_OPERATORS[name], left, right, output)
    named = {key: value for key, value in kwargs.items() if key not in ("out", "inplace")}
    operands = [parts[id(t)] for t in _tensors([*args, *named.values()])]
    settings = [str(value) for value in args if isinstance(value, int | float)]
    settings += [f"{key}={v}" for key, v in named.items() if isinstance(v, int | float | str)]
    return Step(name, name.capitalize(), (name, *operands, *settings), output)


def _arithmetic(
    symbol: str, title: str, left: Tensor | Shared, right: Tensor | Shared, output: Tensor
) -> Step:
    written = symbol
    if symbol == "·":  # a number goes in front, and two vectors multiply entry by entry
        left, right = (right, left) if _is_number(right) else (left, right)
        written = "·" if _is_number(left) else "⊙"
    return Step(symbol, title, (left, written, right), output)


def _is_number(part: Tensor | Shared) -> bool:
    return isinstance(part, Shared) and part.values.ndim == 0
