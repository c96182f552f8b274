"""The nodes' embeddings in a plane, as points that glide from the input to the last layer."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from gnn_core.figures.curves import ticks
from gnn_core.figures.markup import el, label, line, svg
from gnn_core.figures.theme import ACCENT, INK, PAPER, ClassColours, Swatch, ink_on
from gnn_core.graph.columns import Floats, Indices
from gnn_core.graph.indexing import group_indices
from gnn_core.nn.geometry import Projection
from gnn_core.words import listing, number, short_names
from ui.views.embeddings import MOST_POINTS, hover_vectors
from ui.views.film import keys, place

WIDTH, HEIGHT, MARGIN = 770, 385, 38
MOST_DETAILED = 120  # points with a letter and a vector; past that they are dots
MOST_NAMED = 60  # points that are offered a name
FONT_SIZE = 12
FADE = 0.2  # of the way to the next layer, a layer's names are gone


class Layer(NamedTuple):
    h: Floats
    ties: Indices
    frame: Projection


def travellers(layers: Sequence[Layer], colours: ClassColours, node: int) -> list[list[int]]:
    """Nodes that keep one place and one colour all the way, the selected one's last."""
    last, ties = len(layers) - 1, (layer.ties.tolist() for layer in layers)
    swatches = (colours.at(last, index) for index in range(len(layers[0].h)))
    groups = group_indices(zip(swatches, *ties, strict=True))
    selected = next(group for group in groups if node in group)
    others = [group for group in groups if group is not selected]
    kept = np.linspace(0, len(others), min(len(others), MOST_POINTS - 1), endpoint=False)
    return [*(others[n] for n in kept.astype(int)), selected]


def cloud(
    layers: Sequence[Layer], groups: Sequence[Sequence[int]], colours: ClassColours, node: int
) -> Markup:
    """Each layer fills the picture, because weights rescale it anyway."""
    names, firsts = colours.refinement.graphs[0].names, [group[0] for group in groups]
    detailed = len(groups) <= MOST_DETAILED
    base = 13 if len(groups) <= 12 else 9.5 if len(groups) <= 60 else 6 if detailed else 3.5
    spots, swatches, radii, tips, captions = [], [], [], [], []
    for k, layer in enumerate(layers):
        pixels, zoom = _fitted(layer.frame.points[firsts])
        spots.append(pixels.tolist())
        swatches.append([colours.at(k, index) for index in firsts])
        radii.append(_radii(layer.ties[firsts].tolist(), groups, swatches[k], base))
        tips.append(hover_vectors(layer.h[firsts], "\n") if detailed else [""] * len(groups))
        words = _names(names, layer.ties, firsts, pixels, np.array(radii[k]), node)
        fade = keys(opacity={k - FADE: 0, k: 1, k + FADE: 0})
        captions.append(el("g", words, _ruler(zoom), pointer_events="none", **fade))

    points = []
    for n, group in enumerate(groups):
        members = [names[index] for index in group]
        own = [each[n] for each in swatches]
        moves = _track(
            transform=[
                place(at[n][0], at[n][1], r[n] / base) for at, r in zip(spots, radii, strict=True)
            ]
        )
        tip = [f"{listing(members, 8)}\n{each[n]}".strip() for each in tips]
        points.append(
            el(
                "g",
                el("title", **keys(text=tip)) if detailed else el("title", tip[0]),
                el("circle", r=base, **_track(fill=[swatch.fill for swatch in own])),
                _letter(own, base) if detailed else None,
                data_event={"do": "select", "node": members[0]},
                data_light={"graph": members[:500]} if detailed else None,
                **moves,
            )
        )
    around = [
        max(r for r, index in zip(radii[k], firsts, strict=True) if ties[index] == ties[node]) + 3.0
        for k, (_, ties, _) in enumerate(layers)
    ]
    ring = keys(transform=[place(*at[-1]) for at in spots], r=around)
    return svg(
        WIDTH,
        HEIGHT,
        "The nodes’ vectors as points, from the input to the last layer",
        el("rect", width=WIDTH, height=HEIGHT, rx=9, fill=INK, fill_opacity=0.03),
        el("g", points, class_="points", style=f"stroke:{PAPER};stroke-width:{base / 14:.1f}"),
        el("circle", fill="none", stroke=ACCENT, stroke_width=3, pointer_events="none", **ring),
        captions,
    )


def _track(**tracks: Sequence[Any]) -> dict[str, Any]:
    """What never changes needs no keys, and thousands of points are much smaller without them."""
    ((name, values),) = tracks.items()
    return keys(**tracks) if len(set(values)) > 1 else {name: values[0]}


def _fitted(points: Floats) -> tuple[Floats, float]:
    """One scale on both axes, so that what looks near is near. It is 0 for a single point."""
    share = float((np.ptp(points, axis=0) / (WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN)).max())
    zoom, middle = share and 1 / share, (points.min(axis=0) + points.max(axis=0)) / 2
    return (points - middle) * (zoom, -zoom) + (WIDTH / 2, HEIGHT / 2), zoom


def _radii(
    ties: list[int], groups: Sequence[Sequence[int]], swatches: Sequence[Swatch], base: float
) -> list[float]:
    """A point grows with its nodes. Where those differ in colour, each colour gets a ring."""
    sizes: dict[int, Counter[str]] = {}
    for tie, group, swatch in reversed([*zip(ties, groups, swatches, strict=True)]):
        sizes.setdefault(tie, Counter())[swatch.fill] += len(group)
    radii = {}
    for tie, by_fill in sizes.items():
        whole, inside = base * min(1 + 0.2 * np.log2(by_fill.total()), 2.2), 0
        for fill, size in by_fill.items():  # from the top down
            inside += size
            radii[tie, fill] = float(whole * (inside / by_fill.total()) ** 0.5)
    return [radii[tie, swatch.fill] for tie, swatch in zip(ties, swatches, strict=True)]


def _letter(swatches: Sequence[Swatch], radius: float) -> Markup:
    letters = [swatch.letter * (len(swatch.letter) <= 2) for swatch in swatches]
    changes = keys(
        text={k - 0.5: letter for k, letter in enumerate(letters)},
        fill={k + end: ink_on(s.fill) for k, s in enumerate(swatches) for end in (-0.45, 0.45)},
    )
    return label(0, 0, "", round(1.1 * radius), stroke="none", font_weight=600, **changes)


def _names(
    names: Sequence[str], ties: Indices, firsts: list[int], pixels: Floats, radii: Floats, node: int
) -> list[Markup]:
    """Beside as many points as have room: the selected first, and then the largest."""
    sizes, rows = np.bincount(ties), {tie: n for n, tie in enumerate(ties[firsts].tolist())}
    order = sorted(rows, key=lambda tie: (tie != ties[node], -sizes[tie]))
    chosen = order[: MOST_NAMED if len(firsts) <= MOST_DETAILED else 1]
    members = [
        [
            names[p]
            for p in sorted(np.flatnonzero(ties == tie).tolist(), key=lambda p: p != node)[:3]
        ]
        for tie in chosen
    ]
    short = short_names({name for each in members for name in each}, 14)
    # Boxes as their middles and half their sizes. Dots may be written over, and letters not.
    taken = np.column_stack([pixels, radii, radii])[: len(firsts) * (len(firsts) <= MOST_DETAILED)]
    labels = []
    for tie, some in zip(chosen, members, strict=True):
        selected = tie == ties[node]
        radius = radii[ties[firsts] == tie].max() + (5 if selected else 1)
        size, spot = int(sizes[tie]), pixels[rows[tie]]
        # The selected node is named even where that hides others.
        tries = [(3 if size <= 3 else 2, taken), (1, taken), *[(1, taken[:0])] * int(selected)]
        for count, obstacles in tries:
            text = ", ".join(short[name] for name in some[:count])
            text += f" +{size - count:,}" * (size > count)
            if (box := _room_for(text, spot, radius, obstacles)) is not None:
                taken = np.vstack([taken, box])
                labels.append(label(box[0], box[1], text, FONT_SIZE, halo=True, class_="name"))
                break
    return labels


def _room_for(text: str, spot: Floats, radius: float, taken: Floats) -> Floats | None:
    """A free box above, below or beside a point."""
    half = np.array([0.29 * FONT_SIZE * len(text) + 2, 0.55 * FONT_SIZE])
    middles = spot + (half + radius) * np.array([(0, -1), (0, 1), (1, 0), (-1, 0)])
    middles[:2, 0] = middles[:2, 0].clip(half[0], WIDTH - half[0])
    inside = ((middles >= half) & (middles <= (WIDTH, HEIGHT) - half)).all(axis=1)
    apart = np.abs(middles[:, None] - taken[:, :2]) >= half + taken[:, 2:]
    free = middles[inside & apart.any(axis=2).all(axis=1)]
    return np.concatenate([free[0], half]) if len(free) else None


def _ruler(zoom: float) -> list[Markup]:
    """How far apart things are in this layer."""
    if not zoom:
        return []
    length = ticks(0, 160 / zoom, 4)[1]
    end, y = 12 + length * zoom, HEIGHT - 10
    words = label(
        end + 6, y, f"a distance of {number(length)}", 11, text_anchor="start", opacity=0.7
    )
    return [line(12, y, end, y, stroke_opacity=0.6, stroke_width=2), words]
