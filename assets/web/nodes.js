// How nodes look on the canvas, as gnn_core/figures/nodes.py has them in SVG.
// vis-network draws the edges and handles moving and zooming.

export const RADIUS = 18;
const ROUND = { circle: 1, small: 0.72 }; // shapes, with their share of the radius
const ALERT = "#d9442e";
const MOST_COVERED = 0.5; // by a name, where a lit node counts 1 and a faded one less

export const overlap = (a, b) => Math.abs(a.x - b.x) < a.half + b.half && Math.abs(a.y - b.y) < a.tall + b.tall;

/** Nodes shrink with the zoom, but never out of sight. */
export const radiusAt = (scale) => Math.max(RADIUS, 3.5 / scale);

/** Writes text centred on a point, and perhaps `small` text lowered after it. */
export const textWriter = (context, scale, colours) => (text, x, y, size, fill, halo, small) => {
  // Fonts are set in screen pixels, because browsers round tiny and huge ones.
  const font = (share) => `600 ${share * size}px ${colours.font}`;
  context.save();
  context.translate(x, y);
  context.scale(1 / scale, 1 / scale);
  Object.assign(context, { font: font(1), fillStyle: fill, textAlign: "center", textBaseline: "middle" });
  Object.assign(context, { strokeStyle: colours.paper, lineWidth: 3 });
  if (halo) context.strokeText(text, 0, 0);
  const width = small && context.measureText(text).width;
  context.fillText(text, small ? -0.16 * size * small.length : 0, 0);
  if (small) {
    context.font = font(0.62);
    context.fillText(small, width / 2, 0.22 * size);
  }
  context.restore();
};

export const shapeFiller = (context) => ({ x, y }, size, fill, alpha = 1, shape = "circle") => {
  context.save();
  Object.assign(context, { fillStyle: fill, globalAlpha: alpha });
  context.translate(x, y);
  if (shape === "diamond") context.rotate(Math.PI / 4);
  context.beginPath();
  if (shape in ROUND) context.arc(0, 0, size * ROUND[shape], 0, 2 * Math.PI);
  else context.roundRect(-0.9 * size, -0.9 * size, 1.8 * size, 1.8 * size, 0.18 * size);
  context.fill();
  context.restore();
};

/** Returns the boxes on the screen that the nodes and their words take. */
export function drawNodes(context, nodes, points, { scale, colours, cursor, isLit }) {
  const radius = radiusAt(scale);
  const onScreen = radius * scale;
  context.save();
  context.lineJoin = "round";
  const disc = shapeFiller(context);
  const write = textWriter(context, scale, colours);

  const [outside, taken] = [[], []];
  for (const [id, node] of nodes) {
    const at = points[id];
    const alpha = isLit(node) ? 1 : 0.3;
    taken.push({ x: at.x * scale, y: at.y * scale, half: 0.9 * onScreen, tall: 0.9 * onScreen, cost: alpha });
    const ring = Math.max(3, 2 / scale);
    const around = (further, fill, opacity) => disc(at, radius + further * ring, fill, opacity, node.shape);
    if (node.name === cursor) around(3.4, colours.ink, 0.55);
    if (node.selected) around(node.marked ? 3.2 : 2.6, colours.accent, 0.35 * alpha);
    if (node.marked) around(2.2, ALERT, alpha);
    else if (node.selected) around(1.4, colours.accent, alpha);
    around(node.marked ? 1.1 : 0.5, colours.paper); // a wide gap, or the ring would be lost on a red node
    around(0, node.fill, alpha);
    context.globalAlpha = alpha;
    let turned = -Math.PI / 2;
    for (const [fill, share] of alpha === 1 ? (node.pie ?? []) : []) {
      context.fillStyle = fill;
      context.beginPath();
      context.moveTo(at.x, at.y);
      context.arc(at.x, at.y, radius, turned, (turned += 2 * Math.PI * share));
      context.fill();
    }
    if (node.dot) {
      const corner = { x: at.x + 0.75 * radius, y: at.y + (node.atom ? -0.75 : 0.75) * radius }; // clear of an atom's number
      disc(corner, 0.46 * radius, colours.paper);
      disc(corner, 0.36 * radius, node.dot, alpha);
    }
    const size = Math.min(Math.max(16, 0.7 * onScreen), onScreen * (node.name.length > 2 ? 0.8 : 1));
    const [symbol, number] = node.atom ?? [];
    if (symbol) {
      const short = number.length <= 3;
      const small = short && onScreen >= 11 ? number : "";
      const room = onScreen * Math.min(small ? 1.05 : 1.3, 2.7 / (symbol.length + 0.55 * small.length));
      if (room >= 6) write(symbol, at.x, at.y + 0.5 / scale, Math.min(room, Math.max(18, 0.8 * onScreen)), node.ink, false, small);
      if (!short && alpha === 1) outside.push([node, at]);
    } else if (node.name.length <= 3 && size >= 7) write(node.name, at.x, at.y + 0.5 / scale, size, node.ink);
    else if (alpha === 1) outside.push([node, at]);
    if (node.letter && onScreen >= 7.5) {
      const away = 0.75 * (radius + (node.selected || node.marked ? 2.6 * ring : 0)) + 5 / scale;
      const size = Math.min(Math.max(13, 0.55 * onScreen), onScreen + 1);
      const [x, y] = [at.x - away - (0.3 * size * (node.letter.length - 1)) / scale, at.y - away];
      write(node.letter, x, y, size, colours.ink, true);
      taken.push({ x: x * scale, y: y * scale, half: 0.35 * size * node.letter.length, tall: 0.4 * size, cost: Infinity });
    }
  }

  // Names that do not fit inside go beside their nodes, where they cover no words and no lit node.
  context.globalAlpha = 1;
  const size = Math.max(11, 0.55 * onScreen);
  context.font = `600 ${size}px ${colours.font}`;
  outside.sort(([a], [b]) => Boolean(b.selected) - Boolean(a.selected));
  for (const [node, at] of outside) {
    if (onScreen < 4 && !node.selected) break;
    const text = node.short ?? node.name;
    const [half, tall] = [context.measureText(text).width / 2 + 1, size / 2];
    const away = onScreen + (node.selected || node.marked ? 7 : 2);
    const sides = [[0, away + tall], [0, -away - tall], [away + half + 1, 0], [-away - half - 1, 0]];
    const spots = sides.map(([dx, dy]) => ({ x: at.x * scale + dx, y: at.y * scale + dy, half, tall, cost: Infinity }));
    const costs = spots.map((spot) => taken.reduce((sum, box) => (overlap(spot, box) ? sum + box.cost : sum), 0));
    const least = Math.min(...costs);
    if (least > MOST_COVERED && !node.selected) continue;
    const spot = spots[costs.indexOf(least)];
    taken.push(spot);
    write(text, spot.x / scale, spot.y / scale, size, colours.ink, true);
  }
  context.restore();
  return taken;
}
