"""The message-passing layers, one to a file. `base.py` says what each file holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from gnn_core.errors import InputError, check_choice

if TYPE_CHECKING:
    from gnn_core.nn.layers.base import Layer, Option

# An id, a subclass of Layer, or whatever builds a module(x, edge_index) from (in_width, out_width).
LayerSource: TypeAlias = str | Callable[..., Any]

# Each layer's id, which is also its file's name, and its class. Menus keep this order.
LAYERS = {
    "plain": "Plain",
    "plain_gcn": "PlainGCN",
    "gcn": "GCN",
    "sage": "GraphSAGE",
    "gat": "GAT",
    "gin": "GIN",
    "rgcn": "RGCN",
    "mlp": "MLP",
}


OWN = "own:"  # begins the id of a layer that a user added
_added: dict[str, type[Layer]] = {}


def layer_class(layer: LayerSource) -> type[Layer]:
    if callable(layer):
        return cast("type[Layer]", import_module(f"{__name__}.own").as_layer(layer))
    check_choice("layer", layer, LAYERS)
    return _added.get(layer) or _imported()[layer]


def layer_id(layer: LayerSource) -> str:
    """What a saved experiment calls it."""
    return layer if isinstance(layer, str) else OWN + layer_class(layer).name


def layers_in(file: str | PathLike[str]) -> tuple[dict[str, Any], ...]:
    """Run a Python file, and give by name its layers, its whole models, and its other modules."""
    return cast(Any, import_module(f"{__name__}.files").contents_of(file))


def add_layers(file: str | PathLike[str]) -> list[str]:
    """Run a Python file, and list its layers beside ours. Returns their ids."""
    own, layers = import_module(f"{__name__}.own"), layers_in(file)[0]
    if not layers:
        raise InputError(f"{file} has no layer that takes (in_width, out_width).")
    kinds = {OWN + name: own.as_layer(source, name) for name, source in layers.items()}
    try:
        _check_options([*_imported().values(), *{**_added, **kinds}.values()])
    except TypeError as error:
        raise InputError(str(error)) from None
    _added.update(kinds)
    LAYERS.update({id: kind.name for id, kind in kinds.items()})
    return list(kinds)


@cache
def _imported() -> dict[str, type[Layer]]:
    """Only when one is first asked for: a layer needs torch, and most of the library does not."""
    kinds = {
        id: getattr(import_module(f"{__name__}.{id}"), name)
        for id, name in LAYERS.items()
        if id not in _added
    }
    _check_options(kinds.values())
    return kinds


def _check_options(kinds: Iterable[type[Layer]]) -> None:
    """Settings keep an option's value under its name alone. A subclass may inherit one."""
    owners: dict[str, type[Layer]] = {}
    for kind in kinds:
        for name, option in kind.options.items():
            owner = owners.setdefault(name, kind)
            if owner.options[name] is not option:
                raise TypeError(
                    f"{owner.__name__} and {kind.__name__} both have an option called {name!r}. "
                    "Settings keep options by name, so give the new one another name."
                )


def layers_with_weights() -> list[str]:
    return [layer for layer in LAYERS if layer_class(layer).has_weights]


def all_options() -> dict[str, Option]:
    return {name: option for layer in LAYERS for name, option in layer_class(layer).options.items()}
