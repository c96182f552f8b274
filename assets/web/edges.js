// What vis-network cannot draw of an edge: the further lines of a bond, and a label that has room.

import { overlap, textWriter } from "./nodes.js";

const GAP = 6; // between the lines of a bond
const LEAST_GAP = 3.6; // pixels
const FAINT = 0.3;
const ROOMY = 150; // pixels; an edge this long on the screen is labelled in any graph
const PLACES = [0.5, 0.38, 0.62, 0.28, 0.72]; // along an edge, for its label

/** Each of `edges` has its ends `a` and `b`, the `line` that it is drawn with, and its `value`. */
export function drawStrands(context, edges, scale) {
  context.save();
  for (const { a, b, line, value } of edges) {
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const across = Math.max(GAP, LEAST_GAP / scale) / Math.hypot(dx, dy);
    for (const [offset, dashed, faint] of value.strands ?? []) {
      const [x, y] = [a.x - dy * across * offset, a.y + dx * across * offset];
      Object.assign(context, { strokeStyle: line.colour, lineWidth: line.width, globalAlpha: line.opacity * (faint ? FAINT : 1) });
      context.setLineDash(dashed ? [4, 3] : []);
      context.stroke(new Path2D(`M${x} ${y}l${dx} ${dy}`));
    }
  }
  context.restore();
}

/** Labels go where they cover nothing that is `taken`: first the wanted, then the heavy. */
export function drawLabels(context, edges, points, { scale, colours, all, pointAlong, taken }) {
  const write = textWriter(context, scale, colours);
  const roomy = ({ a, b }) => scale > 1 && Math.hypot(b.x - a.x, b.y - a.y) * scale > ROOMY;
  const labelled = edges.filter((edge) => edge.value.label && (edge.pointed || (edge.lit && (all || edge.selected || roomy(edge)))));
  labelled.sort((e, f) => f.pointed - e.pointed || f.line.width - e.line.width);
  const mean = (axis) => Object.values(points).reduce((sum, point, _, all) => sum + point[axis] / all.length, 0);
  const centre = { x: mean("x"), y: mean("y") };
  const drawn = [];
  for (const edge of labelled) {
    const [size, text] = [all ? 13 : 11, edge.value.label];
    const [half, tall] = [0.26 * size * text.length + 1, 0.45 * size];
    const outwards = (edge.b.y - edge.a.y) * (edge.a.x - centre.x) + (edge.a.x - edge.b.x) * (edge.a.y - centre.y) < 0 ? -1 : 1;
    const [dx, dy] = [outwards * (edge.b.y - edge.a.y), outwards * (edge.a.x - edge.b.x)];
    // A word on its line would hide the line's style, so it goes beside it, on the outer side first.
    const aside = (Math.abs(dx) * half + Math.abs(dy) * tall) / (dx * dx + dy * dy || 1) + 6 / (Math.hypot(dx, dy) || 1);
    const boxes = (text.length > 3 ? [aside, -aside, 0] : [0]).flatMap((side) =>
      PLACES.map((along) => pointAlong(edge, along)).map(({ x, y }) => ({ x: x * scale + side * dx, y: y * scale + side * dy, half, tall })),
    );
    const isFree = (box) => !taken.some((other) => overlap(box, other));
    const box = boxes.find(isFree) ?? (edge.pointed || all ? boxes[0] : null);
    if (!box) continue;
    taken.push(box);
    drawn.push(text);
    context.fillStyle = colours.paper;
    context.beginPath();
    context.roundRect(...[box.x - box.half - 2, box.y - box.tall - 2, 2 * box.half + 4, 2 * box.tall + 4].map((n) => n / scale), 5 / scale);
    context.fill();
    write(text, box.x / scale, box.y / scale, size, edge.pointed ? colours.accent : colours.ink);
  }
  return drawn;
}
