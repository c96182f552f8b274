// Draws a graph as ui/views/drawings.py describes it. The canvas and the exported page share this.

import { drawLabels, drawStrands } from "./edges.js";
import { RADIUS, drawNodes, shapeFiller } from "./nodes.js";

const MOST_ZOOM = 1.3;
const CLEAR = "rgba(0,0,0,0)";
const OPTIONS = {
  physics: false,
  autoResize: false,
  layout: { improvedLayout: false },
  // We have no tooltips, and their timer would fire after the canvas has gone.
  interaction: { selectConnectedEdges: false, tooltipDelay: 2 ** 31 - 1 },
  nodes: { shape: "dot", size: RADIUS, color: CLEAR, borderWidth: 0, chosen: false },
  edges: { smooth: false, chosen: false, selfReference: { size: 14, angle: Math.PI / 4 } },
};

// A prefix keeps names such as "constructor" from meaning something to JavaScript.
export const idOf = (name) => `node ${name}`;

/** Of an edge that bows. One of its ends may just have been erased. */
const middleOf = (a, b, bow) => (a && b ? { x: (a.x + b.x - bow * (b.y - a.y)) / 2, y: (a.y + b.y + bow * (b.x - a.x)) / 2 } : []);

/** It needs `data` and `colours` before it shows anything. */
export class Drawing {
  nodes = new Map();
  values = new Map(); // by edge: how its value looks, and its text
  valued = []; // those edges, as they are drawn now
  magnified = 1; // how much larger than written its words are

  attach(surface) {
    this.surface = surface;
    this.points = new vis.DataSet();
    this.edges = new vis.DataSet();
    this.network = new vis.Network(surface, { nodes: this.points, edges: this.edges }, OPTIONS);
    surface.firstChild.tabIndex = -1;
    this.network.on("beforeDrawing", (context) => drawStrands(context, this.placed(this.network.getPositions()), this.scale));
    this.network.on("afterDrawing", (context) => this.draw(context));
    this.network.on("zoom", () => this.values.size && this.styleEdges());
  }

  /** Pixels, as they are written in nodes.js and edges.js, to one of the graph's units. */
  get scale() {
    return this.network.getScale() / this.magnified;
  }

  resize() {
    this.network.setSize("100%", "100%");
    this.zoom("fit");
  }

  /** Take over the nodes and edges of `data`. Only what differs is touched. */
  show() {
    const { nodes, edges, directed } = this.data;
    this.nodes = new Map(nodes.map((node) => [idOf(node.name), node]));

    const before = this.network.getPositions();
    const moved = [...this.nodes]
      .filter(([id, { x, y }]) => !(Math.hypot(before[id]?.x - x, before[id]?.y - y) < 2))
      .map(([id, { x, y }]) => ({ id, x, y }));
    const lines = edges.map(([u, v]) => this.line(nodes[u].name, nodes[v].name, directed));
    this.values = new Map(this.data.edgeValues.map((value, index) => [lines[index].id, value]));
    const wanted = new Set(lines.map(({ id }) => id));
    // A page may also draw pairs that have no edge, such as a suggested link.
    const imagined = this.data.edgeStyles.map(([u, v]) => ({ ...this.line(u, v), imagined: true }));
    for (const line of imagined) if (!wanted.has(line.id)) lines.push(line), wanted.add(line.id);
    this.edges.remove(this.edges.getIds().filter((id) => !wanted.has(id)));
    this.points.remove(this.points.getIds().filter((id) => !this.nodes.has(id)));
    this.points.update(moved);
    this.edges.update(lines.filter(({ id, imagined }) => this.edges.get(id)?.imagined !== imagined));
    if (!this.drawn || moved.length * 2 > nodes.length || moved.some((at) => !this.inView(at))) this.fit();
    if (!nodes.length) this.fit();
    this.drawn = true;
    this.styleEdges();
    this.network.redraw();
  }

  line(u, v, directed = this.data.directed) {
    const arrows = { to: { enabled: directed, scaleFactor: 0.65 } };
    return { id: JSON.stringify([u, v, directed]), from: idOf(u), to: idOf(v), ends: [u, v], arrows, imagined: false };
  }

  styleEdges() {
    const { ink, accent } = this.colours;
    const width = this.edges.length > 150 ? 1 : 1.8;
    // Widths and dashes that carry a meaning must not shrink away with the zoom.
    const zoomed = Math.max(1, Math.round(7 / this.scale) / 8);
    const valuedWidth = 1.8 * zoomed;
    const [special, bows] = [this.data.edgeStyles, this.data.bows].map((rows) => new Map(rows.map(([u, v, it]) => [this.line(u, v).id, it])));
    const changed = [];
    this.valued = [];
    this.edges.forEach(({ id, from, to, look }) => {
      const ends = [this.nodes.get(from), this.nodes.get(to)];
      const lit = ends.every((node) => this.isLit(node));
      const [style, value, pointed] = [special.get(id) ?? {}, this.values.get(id) ?? {}, id === this.pointed];
      const usual = value.colour ? 0.9 : ends[0].atom ? 0.62 : 0.42;
      const line = {
        colour: pointed ? accent : (style.colour ?? (style.strong ? accent : (value.colour ?? ink))),
        opacity: pointed ? 1 : lit ? (style.opacity ?? usual) : 0.16,
        width: style.width ? style.width * valuedWidth : (style.strong ? 2 : 1) * (value.label ? valuedWidth : width) * (value.width ?? 1),
      };
      const bow = bows.get(id); // vis-network's roundness is within a few per cent of it
      const smooth = bow ? { enabled: true, type: bow < 0 ? "curvedCW" : "curvedCCW", roundness: Math.abs(bow) } : false;
      const color = { color: line.colour, opacity: value.centred ? 0 : line.opacity };
      const wanted = { smooth, color, width: line.width, dashes: style.dashes ?? value.dashes?.map((dash) => dash * zoomed) ?? false };
      if (JSON.stringify(wanted) !== look) changed.push({ id, ...wanted, look: JSON.stringify(wanted) });
      if (value.label || value.strands) this.valued.push({ id, from, to, line, value, lit, pointed, selected: ends.some((node) => node.selected) });
    });
    if (changed.length) this.edges.update(changed);
  }

  isLit(node) {
    return this.spot ? this.spot.has(node.name) : !node.faded;
  }

  draw(context) {
    const [points, { scale, colours }] = [this.network.getPositions(), this];
    const pointAlong = ({ id }, along) => this.pointAlong(id, along);
    for (const [u, v, { shape }] of this.data.edgeStyles) {
      const { id } = this.line(u, v);
      if (shape && this.edges.get(id)) shapeFiller(context)(this.pointAlong(id, 0.5), RADIUS / 3, colours.ink, 0.85, shape);
    }
    const present = [...this.nodes].filter(([id]) => points[id]);
    const taken = drawNodes(context, present, points, { scale, colours, cursor: this.cursor, isLit: (n) => this.isLit(n) });
    this.labels = drawLabels(context, this.placed(points), points, { scale, colours, all: this.data.allLabelled, pointAlong, taken });
  }

  /** The edges that have values, with where their ends are. One may just have been erased. */
  placed(points) {
    return this.valued.filter(({ id }) => this.edges.get(id)).map((edge) => ({ ...edge, a: points[edge.from], b: points[edge.to] }));
  }

  pointAlong(id, along) {
    const { from, to, edgeType } = this.network.body.edges[id];
    // vis-network's loops run up and to the right of their node.
    return from === to ? { x: from.x + 1.5 * RADIUS, y: from.y - 1.5 * RADIUS } : edgeType.getPoint(along);
  }

  /** Light the edge that the mouse or the keyboard is at, and show its label. */
  pointAt(id) {
    if (id === this.pointed) return;
    this.pointed = id;
    this.styleEdges();
    this.network.redraw();
  }

  zoom(way) {
    if (way === "fit") this.fit();
    else this.network.moveTo({ scale: this.network.getScale() * (way === "in" ? 1.3 : 1 / 1.3) });
    if (this.values.size) this.styleEdges();
  }

  fit() {
    const places = this.network.getPositions();
    const points = [...Object.values(places), ...this.data.bows.flatMap(([u, v, bow]) => middleOf(places[idOf(u)], places[idOf(v)], bow))];
    const [across, down] = ["x", "y"].map((axis) => {
      const values = points.length ? points.map((point) => point[axis]) : [0];
      const [low, high] = [Math.min(...values), Math.max(...values)];
      return { middle: (low + high) / 2, span: high - low + 4 * RADIUS };
    });
    const { clientWidth, clientHeight } = this.surface;
    const longNames = this.data.nodes.some(({ name }) => name.length > 6);
    const [width, height] = [clientWidth - this.magnified * (longNames ? 84 : 44), clientHeight - this.magnified * (this.data.key ? 60 : 44)];
    const scale = Math.min(MOST_ZOOM * Math.max(1, clientWidth / 520), width / across.span, height / down.span);
    if (scale > 0) this.network.moveTo({ position: { x: across.middle, y: down.middle }, scale: points.length ? scale : 1 });
  }

  inView(point, margin = 0) {
    const { x, y } = this.network.canvasToDOM(point);
    return Math.min(x, y, this.surface.clientWidth - x, this.surface.clientHeight - y) > margin;
  }
}
